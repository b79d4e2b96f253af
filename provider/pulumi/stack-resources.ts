/** The whole stack as its backend has it, by a function of the engine (pulumi/pulumi: pkg/resource/deploy/builtins.go). */
import * as pulumi from "@pulumi/pulumi";
import { ResourceInvokeRequest, type ResourceInvokeResponse } from "@pulumi/pulumi/proto/resource_pb";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import { promisify } from "node:util";
import type { StackResource } from "../guard/sharers";

/** It asks the engine itself, since the SDK's `invoke` drops the marks of secrets. */
export async function readStackResources(): Promise<StackResource[]> {
  const stackName = [pulumi.getOrganization(), pulumi.getProject(), pulumi.getStack()].join("/");
  const request = new ResourceInvokeRequest()
    .setTok("pulumi:pulumi:readStackResourceOutputs")
    .setArgs(Struct.fromJavaScript({ stackName }));

  const monitor = pulumi.runtime.getMonitor()!;
  const invoke = promisify<ResourceInvokeRequest, ResourceInvokeResponse>(monitor.invoke.bind(monitor));
  const response = await invoke(request);

  const byUrn = response.getReturn()!.toJavaScript().outputs as unknown as Record<string, Omit<StackResource, "urn">>;
  return Object.entries(byUrn).map(([urn, resource]) => ({ urn, ...resource }));
}
