module github.com/workpool/pulumi-workpool/sdk/go

go 1.25

require github.com/pulumi/pulumi/sdk/v3 v3.246.0
