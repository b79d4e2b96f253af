name: pool
runtime:
  name: python
  options: { toolchain: pip, virtualenv: venv }
plugins:
  providers: [{ name: workpool, path: ../../dist/plugin }]
