"""`grader serve` and `grader tokens`."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import httpx
import typer

from grader.classroom.addresses import DEFAULT_HOST, DEFAULT_PORT, Address, checked_url, pin_of
from grader.classroom.limits import Limits
from grader.cli.options import CourseFolder
from grader.course.folder import Course, typed
from labkit.base.settings import is_this_machine, read_settings
from labkit.cli.console import show, warn

if TYPE_CHECKING:
    from grader.classroom.state import Classroom

_MOST = 10**12


def serve(
    folder: CourseFolder,
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs TLS.")] = DEFAULT_HOST,
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="0 picks a free one.")
    ] = DEFAULT_PORT,
    budget: Annotated[
        int, typer.Option(metavar="TOKENS", min=1, max=_MOST, help="For each student, for a day.")
    ] = Limits.budget,
    class_budget: Annotated[
        int | None,
        typer.Option(
            metavar="TOKENS", min=1, max=_MOST, help="For the class, for a day. By default the sum."
        ),
    ] = None,
    max_tokens: Annotated[
        int, typer.Option(metavar="TOKENS", min=16, max=_MOST, help="The longest answer.")
    ] = Limits.max_tokens,
    concurrency: Annotated[
        int, typer.Option(metavar="CALLS", min=1, max=2000, help="The class's calls at the provider at once.")
    ] = Limits.concurrency,
    rate: Annotated[
        int, typer.Option(metavar="CALLS", min=1, max=_MOST, help="For each student, in a minute.")
    ] = Limits.rate,
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TLS certificate chain, as PEM.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's private key.")] = None,
    behind_proxy: Annotated[
        str | None, typer.Option(metavar="URL", help="The https:// address of a proxy that does the TLS.")
    ] = None,
    no_tls: Annotated[bool, typer.Option("--no-tls", help="Serve plain HTTP to the network.")] = False,
) -> None:
    """Relay your model to the class within budgets, and show a live board, until Ctrl-C."""
    from grader.classroom import database, serving
    from grader.classroom.app import ClassServer
    from grader.classroom.state import Classroom

    course, settings = Course.open(folder), read_settings()
    proxy = behind_proxy and checked_url(behind_proxy, "--behind-proxy")
    address = Address(host, port, cert, key, proxy, no_tls)
    limits = Limits(budget, class_budget, max_tokens, concurrency, rate)
    upstream = serving.upstream_from(settings)
    with database.open_database(course) as db, serving.only_server(course), address.bind() as sock:
        app = ClassServer(Classroom(course, db, upstream, limits), is_behind_proxy=bool(proxy))
        server, url = serving.server_for(app, address), address.url(sock)
        database.set_address(db, "served", url)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            show(f"The class server of {folder} is at {url}. Ctrl-C stops it.")
            _tell_about(app.room, url, cert)
            if no_tls:
                warn("With --no-tls, anybody on this network can read tokens, prompts and the board.")
            show(f"The board, for you alone:   {url}/{app.pages.link('board')}")
            show(f"Without names, to project:  {url}/{app.pages.link('projector')}")
            server.run([sock])


def _tell_about(room: "Classroom", url: str, cert: Path | None) -> None:
    from grader.classroom import database
    from grader.classroom.tokens import names

    students, command = len(names(room.db)), f"grader tokens {typed(room.course.given)}"
    if room.relay:
        provider = room.relay.upstream.provider
        show(
            f"It relays {provider.model} at {provider.address}: {room.budgets.each:,} tokens a day for each "
            f"of {students} student(s), and {room.budgets.total:,} for the class."
        )
    else:
        show(
            "It relays no model, so students stay on the practice model. To relay one, set LABKIT_MODEL and "
            "its key, in the environment or in a .env file in the working folder."
        )
    if not students:
        warn(f"Nobody has a token yet. Run `{command}`; the server need not stop.")
    elif (issued := database.address(room.db, "issued")) and issued != url:
        warn(
            f"The students' lines say {issued}. If that does not lead here, run `{command} --url {url}` and "
            "send the lines again. The tokens stay the same."
        )
    if cert and (pin := database.address(room.db, "pin")) and pin != pin_of(cert):
        warn(
            f"The students' lines trust another certificate. Run `{command} --cert {typed(cert)}` and send the "
            "lines again. The tokens stay the same."
        )


def tokens(
    folder: CourseFolder,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default exports/tokens.csv in the course.")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where students reach the server. Remembered.")
    ] = None,
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A self-signed certificate, for the lines to trust.")
    ] = None,
    replace: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Give a new token, and end the old one. May be repeated."),
    ] = None,
    replace_all: Annotated[bool, typer.Option("--replace-all", help="Do that for everybody.")] = False,
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Somebody who is not on the roster. May be repeated."),
    ] = None,
) -> None:
    """Write a CSV with each student's token for the class server, and their line for .env."""
    course, url = Course.open(folder), url and checked_url(url, "--url")
    from grader.classroom.token_sheet import issue

    out = out or folder / "exports" / "tokens.csv"
    done = issue(course, out, url, replace or (), add or (), replace_all, pin_of(cert) if cert else None)
    if done.new or done.kept:
        show(str(out))
        show(f"{len(done.new)} new token(s) and {len(done.kept)} as before, for the server at {done.url}.")
        show(
            "Send each student their own `env` line. The server keeps no copy, so this file is the only one."
        )
        if is_this_machine(httpx.URL(done.url).host):
            warn("Only this machine can reach that address. For other machines, run this again with --url.")
        elif done.url.startswith("http://"):
            warn("At an http:// address, anybody on the network can read the tokens and the prompts.")
    if done.left_out:
        warn(
            f"{len(done.left_out)} student(s) have a working token that is not in {out}, and cannot be shown "
            "again. To give new ones, use --replace STUDENT or --replace-all."
        )
