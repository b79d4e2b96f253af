name: pool
runtime: nodejs
plugins:
  providers: [{ name: workpool, path: ../../dist/plugin }]
