"""The subcommands, assembled."""

import sys

import typer

from acworld_env.cli import (
    ablate,
    audit,
    bench,
    compile_,
    eval_,
    exploit,
    export_market,
    import_,
    league,
    list_,
    llm,
    replay,
    report,
    run,
    selfplay,
    servers,
    train,
    transcripts,
)
from acworld_env.cli.arguments import TAKES_OPTIONS

app = typer.Typer(
    help="A multi-agent RL environment for commerce.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list")(list_.list_)
app.command("run", context_settings=TAKES_OPTIONS)(run.run)
app.command("eval", context_settings=TAKES_OPTIONS)(eval_.eval_)
app.command("audit", context_settings=TAKES_OPTIONS)(audit.audit)
app.command("replay", context_settings=TAKES_OPTIONS)(replay.replay)
app.command("report")(report.report)
app.command("bench")(bench.bench)
app.command("compile")(compile_.compile_)
app.command("train", context_settings=TAKES_OPTIONS)(train.train)
app.command("ablate", context_settings=TAKES_OPTIONS)(ablate.ablate)
app.command("selfplay", context_settings=TAKES_OPTIONS)(selfplay.selfplay)
app.command("league", context_settings=TAKES_OPTIONS)(league.league)
app.command("exploit", context_settings=TAKES_OPTIONS)(exploit.exploit)
app.command("import")(import_.import_)
app.command("export-market")(export_market.export_market)
app.command("llm", context_settings=TAKES_OPTIONS)(llm.llm)
app.command("transcripts", context_settings=TAKES_OPTIONS)(transcripts.transcripts)
app.command("mcp", context_settings=TAKES_OPTIONS)(servers.mcp)
app.command("serve", context_settings=TAKES_OPTIONS)(servers.serve)
app.command("serve-many", context_settings=TAKES_OPTIONS)(servers.serve_many)


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], "acworld", standalone_mode=False))
    except typer.TyperException as error:
        cause = error.format_message()
    except (ValueError, OSError, ModuleNotFoundError) as error:
        cause = str(error)
    print(f"acworld: {cause}", file=sys.stderr)
    sys.exit(2)
