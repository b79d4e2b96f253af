import type { Fields } from "../../core/data";
import { errorRule } from "../../core/findings";
import type { Val } from "../../core/held";
import type { Manifest, TextMap } from "../../kinds/fields";
import type { PolicyRule } from "../../kinds/rbac";
import type { IngressInputs } from "./inputs";

export const NO_EFFECT = errorRule(
  "ingress-no-effect",
  "The field has no effect without another one. Set that one too, or remove this one.",
);
export const INGRESS_ANNOTATION = errorRule(
  "ingress-annotation",
  "The pool keeps this annotation to itself. Another input sets it, or it would hand the load balancer to another controller. Use that input.",
);

/** The ports of the load balancer, under the names that the pods give theirs. */
export const SERVICE_PORTS = { http: 80, https: 443 };

/** How the annotations of AWS's load balancers begin. */
export const NLB = "service.beta.kubernetes.io/aws-load-balancer-";

/** The ingress inputs with their defaults settled. */
export interface Ingress extends IngressInputs {
  /** Of the Deployment, the Service and the RBAC. */
  name: string;
  namespace: Val<string>;
  className: string;
}

/** What differs between the controllers. */
export interface Controller {
  container: Fields;
  metricsPort: number;
  /** The ports that read a PROXY header when `clientAddress` asks for it. */
  proxyProtocolPorts: number[];
  /** Fields of the pod spec beside its container. */
  pod: Fields;
  podAnnotations?: TextMap;
  clusterRules: PolicyRule[];
  namespaceRules: PolicyRule[];
  /** What must exist before the pods start. */
  extras: Manifest[];
}

/** A controller serves every class that has its value, so each pool has its own. */
export function controllerClass({ className }: Ingress): string {
  return `k8s.io/ingress-nginx/${className}`;
}

export function ports(numbers: Record<string, number | false>): Fields[] {
  return Object.entries(numbers)
    .filter(([, port]) => port)
    .map(([name, containerPort]) => ({ name, containerPort }));
}

export function probes(path: string, port: number): Fields {
  return {
    readinessProbe: { httpGet: { path, port } },
    livenessProbe: { httpGet: { path, port }, initialDelaySeconds: 10, failureThreshold: 5 },
  };
}

export function unprivileged(runAsUser: number, runAsGroup: number, add?: string[]): Fields {
  return {
    runAsNonRoot: true,
    runAsUser,
    runAsGroup,
    allowPrivilegeEscalation: false,
    seccompProfile: { type: "RuntimeDefault" },
    capabilities: { drop: ["ALL"], add },
  };
}
