#!/usr/bin/env node
// The plugin's entry. It exports nothing: Pulumi starts a host of its own for a module that exports a component.
require("../dist/plugin/pulumi-resource-workpool");
