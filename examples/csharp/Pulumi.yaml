name: pool
runtime: dotnet
plugins:
  providers: [{ name: workpool, path: ../../dist/plugin }]
