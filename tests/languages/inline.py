"""Runs __main__.py on the real engine with no language host."""

import runpy

import pulumi
from pulumi import automation


def program():
    pool = runpy.run_path("__main__.py")["pool"]
    # Output types are dicts in Python, and this one has a field called items.
    pulumi.export("candidates", pool.lease_candidates)


stack = automation.select_stack("test", "pool", program, opts=automation.LocalWorkspaceOptions(work_dir="."))
stack.preview(plan="plan.json")
stack.up()
