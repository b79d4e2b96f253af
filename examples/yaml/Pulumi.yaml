name: pool
runtime: yaml
plugins:
  providers: [{ name: workpool, path: ../../dist/plugin }]
resources:
  cluster:
    type: pulumi:providers:kubernetes
    properties:
      renderYamlToDirectory: manifests
  training:
    type: workpool:index:WorkPool
    properties:
      requirements:
        - key: karpenter.sh/capacity-type
          values: [on-demand]
      limits:
        nvidia.com/gpu: "32"
      teams:
        - name: vision
        - name: speech
    options:
      provider: ${cluster}
