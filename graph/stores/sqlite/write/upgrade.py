"""What an upgrade does after the migrations have brought the tables up to date."""

from collections.abc import Callable

from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.write.checksums import store_checksums
from citewalk.graph.stores.sqlite.write.former_ids import lost_ids, old_results
from citewalk.graph.stores.sqlite.write.rebuild import derive_all
from citewalk.graph.stores.sqlite.write.scrubbing import forget_removed, scrub
from citewalk.graph.stores.sqlite.write.writer import Writer


def finish_upgrade(db: BulkConnection, announce: Callable[[str], None]) -> None:
    store_checksums(db, [key for (key,) in db.execute("SELECT key FROM source WHERE seal ISNULL")])
    before = old_results(db)
    scrub(db)
    derive_all(db, announce)
    forget_removed(db)
    writer = Writer(db)
    if lost := list(lost_ids(writer, before)):
        writer.keep("former-ids", lost)
    writer.resolve(lambda _: None)
