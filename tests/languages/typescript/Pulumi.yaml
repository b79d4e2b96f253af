name: pool
description: A pool of CPU and GPU nodes, declared in TypeScript.
runtime: nodejs
