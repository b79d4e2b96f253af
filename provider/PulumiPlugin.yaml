runtime:
  name: nodejs
  options:
    typescript: false
requiredPulumiVersion: ">=3.221.0"
