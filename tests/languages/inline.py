"""Runs __main__.py on the real engine with no language host."""

import runpy

from pulumi import automation


def program():
    runpy.run_path("__main__.py")


stack = automation.select_stack("test", "pool", program, opts=automation.LocalWorkspaceOptions(work_dir="."))
stack.preview(plan="plan.json")
stack.up()
