"""The nth script takes the records of a store from format n to format n + 1.

A script is fixed SQL and runs no rule, since the rules need the latest tables. After the last
script, credentials are removed from the records and the graph is derived again, once. So a change
to derived data alone needs only an empty script.
"""

_DECISIONS_AND_ACCOUNTS_AS_RECORDS = """
    ALTER TABLE source ADD COLUMN account TEXT;
    CREATE TABLE IF NOT EXISTS node (unit, body);
    UPDATE source SET account = coalesce(
        (SELECT json_remove(body, '$.id', '$.name') FROM node
         WHERE unit = 'source:' || source.name),
        '{"format": "unknown", "tally": {}}'
    );
    UPDATE source SET account = json_set(
        account, '$.page',
        CAST(substr(name, length(json_extract(account, '$.file')) + 2) AS INTEGER)
    ) WHERE name GLOB 'fetched/*';

    UPDATE source SET account = json_set(account, '$.subject', (
        SELECT name FROM mention JOIN paper_record USING (alias, source)
        JOIN alias ON alias.key = mention.alias
        WHERE source = source.key ORDER BY paper_record.key DESC
    )) WHERE key IN (SELECT source FROM reference_list) AND json_extract(account, '$.format')
        IN ('bibtex', 'ris', 'csl-json', 'zotero-csv', 'papers');

    UPDATE mention SET complete = 0
    WHERE source IN (SELECT key FROM source WHERE json_extract(account, '$.format') = 'openalex');

    UPDATE entry SET type = lower(replace(type, 'Record', ''));

    UPDATE entry SET body = json_set(body, '$.is_line', json('true'))
    WHERE type = 'result' AND json_extract(body, '$.label') ISNULL
      AND source IN (SELECT key FROM source WHERE json_extract(account, '$.format') = 'results');

    CREATE TABLE decision (number INTEGER PRIMARY KEY, type TEXT, body TEXT);
    INSERT INTO decision (type, body)
        SELECT 'paper decision', json_object(
            'first', one.name, 'second', other.name, 'same', json(iif(same, 'true', 'false'))
        )
        FROM paper_decision JOIN alias AS one ON one.key = first
        JOIN alias AS other ON other.key = second
        UNION ALL
        SELECT 'board decision', json_object('first', first, 'second', second) FROM board_decision
        UNION ALL
        SELECT 'direction decision',
               json_object('board', board, 'metric', metric, 'direction', direction)
        FROM direction_decision;
    INSERT INTO source (name) SELECT 'decision:' || number FROM decision;
    INSERT INTO entry (source, type, body)
        SELECT key, type, body FROM decision JOIN source ON name = 'decision:' || number;
    DROP TABLE decision;
    DROP TABLE board_decision;
    DROP TABLE direction_decision;
    DROP TABLE IF EXISTS tie;
"""

_OUTDATED_PAPERS = """
    ALTER TABLE source ADD COLUMN outdated INTEGER;
    UPDATE source SET outdated = 1
    WHERE json_extract(account, '$.format') IN ('latex', 'pdf')
       OR json_extract(account, '$.format') = 'paper-archive' AND key IN (
           SELECT source FROM citation_context
           UNION SELECT source FROM paper_record WHERE json_extract(body, '$.edition.is_pdf')
       );
"""

MIGRATIONS = [
    "",
    _DECISIONS_AND_ACCOUNTS_AS_RECORDS,
    "ALTER TABLE source ADD COLUMN seal TEXT",
    "",
    _OUTDATED_PAPERS,
    "DROP TABLE IF EXISTS result_role",
]
