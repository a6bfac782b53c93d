from tests.support.programs import PYTHON, SERVER, start_server


def test_the_servers_terminal_outlives_a_command_that_hits_a_bug(start, tmp_path):
    planted = """import runpy
from maumau_server.commands import host_prompt
real = host_prompt.obey_line
host_prompt.obey_line = lambda p, line, now: {}[line] if line == "boom" else real(p, line, now)
runpy.run_module("maumau_server", run_name="__main__")"""
    server = start_server(
        tmp_path, start=lambda *c: start(PYTHON, "-c", planted, *c[len(SERVER) :])
    )
    server.type("boom")
    server.expect("KeyError")
    server.type("who")
    server.expect("People here")
