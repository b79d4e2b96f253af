name: pool
runtime: java
plugins:
  providers: [{ name: workpool, path: ../../dist/plugin }]
