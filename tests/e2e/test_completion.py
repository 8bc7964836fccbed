"""Tab, pressed in the real shells on a terminal."""

import os
import pty
import re
import select
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import BINARY, PATIENCE_S
from help_text import commands_in, flags_in, help_pages

# How to start each shell, and how it loads the script and binds Ctrl-T to show and clear the line.
BASH_KEY = r"""bind -x '"\C-t": echo "<<$READLINE_LINE>"">"; READLINE_LINE='"""
ZSH_KEY = """show() { print -r "<<$BUFFER>"">"; BUFFER= }; zle -N show; bindkey '^T' show"""
FISH_KEY = r"""bind \ct 'echo "<<"(commandline)">"">"; commandline ""'"""
COMPINIT = "autoload compinit; compinit -uD"
SHELLS = {
    "bash": ("bash --norc -i", f"source <(shorty completion bash); {BASH_KEY}"),
    "zsh": ("zsh -fi", f"{COMPINIT}; source <(shorty completion zsh); {ZSH_KEY}"),
    "zsh from fpath": ("zsh -fi", "shorty completion zsh > _shorty; fpath+=($PWD); "
                                  f"{COMPINIT}; {ZSH_KEY}"),
    "fish": ("fish --no-config -i", f"shorty completion fish | source; {FISH_KEY}"),
}
CASES = {
    "dec": "decode-id",
    "--json tok": "--json token",
    "--db user cre": "--db user create",
    "--db=x.db user rem": "--db=x.db user remove",
    "--server https://localhost:1 token rev": "--server https://localhost:1 token revoke",
    "user add dana --adm": "user add dana --admin",
    "create list --max": "create list --max-visits",
    "create --log-f": "create --log-format",
    "list --visi": "list --visi",
    "export --format js": "export --format jsonl",
    "export --format=js": "export --format=jsonl",
    "decode-id --layout disc": "decode-id --layout discord",
    "decode-id --scan lin": "decode-id --scan links.csv",
    "gen-id --scheme ty": "gen-id --scheme typeid",
    "import lin": "import links.csv",
    "qr key -o lin": "qr key -o links.csv",
    "serve --tls-key=lin": "serve --tls-key=links.csv",
    "import --user lin": "import --user lin",
    "show lin": "show lin",
}


@contextmanager
def tab_in(shell, shorty):
    """Yields a function from what is typed to the line after one Tab."""
    command, setup = SHELLS[shell]
    ours, theirs = pty.openpty()
    env = {**shorty.env, "TERM": "dumb", "PATH": f"{Path(BINARY).parent}:{shorty.env['PATH']}"}

    def type_and_read(keys):
        os.write(ours, keys.encode())
        screen = b""
        while not (found := re.search(rb"<<([^<>]*)>>", screen)):
            assert select.select([ours], [], [], PATIENCE_S)[0], screen
            screen += os.read(ours, 65536)
        return found[1].decode().strip()

    with subprocess.Popen(["setsid", "--ctty", *command.split()], cwd=shorty.home, env=env,
                          stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            type_and_read(setup + '; echo "<<ready>"">"\n')
            yield lambda typed: type_and_read(f"shorty {typed}\t\x14").removeprefix("shorty ")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_choices_and_files(shorty, shell):
    (shorty.home / "links.csv").touch()
    with tab_in(shell, shorty) as tab:
        assert {typed: tab(typed) for typed in CASES} == CASES


def test_every_command_and_flag_of_the_help_is_offered(shorty):
    (shorty.home / "script").write_text(shorty.ok("completion", "fish"))
    for words, usage, _ in help_pages(shorty):
        line = " ".join(["shorty", *words])
        offers = subprocess.run(
            ["fish", "--no-config", "-c",
             f"source script; complete -C '{line} '; complete -C '{line} --'"],
            cwd=shorty.home, env=shorty.env, check=True, capture_output=True, text=True).stdout
        offered = {offer.partition("\t")[0] for offer in offers.splitlines()}
        assert offered >= flags_in(usage) | set(commands_in(usage)), line


def test_another_shell_is_refused(shorty):
    assert "tcsh" in shorty.fails(2, "completion", "tcsh")
    assert "bash, zsh, fish" in shorty.fails(2, "completion")
