name: pool
runtime: go
plugins:
  providers: [{ name: workpool, path: ../../dist/plugin }]
