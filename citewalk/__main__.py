from citewalk.api.cli.main import app

app(prog_name="citewalk")
