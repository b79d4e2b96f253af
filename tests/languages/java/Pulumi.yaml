name: pool
description: A pool of CPU and GPU nodes, declared in Java.
runtime: java
