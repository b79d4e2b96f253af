import { isIP } from "node:net";
import { errorRule } from "../../core/findings";
import {
  HARMLESS,
  SEE_FIELDS,
  choice,
  defaulted,
  flag,
  held,
  integer,
  list,
  map,
  must,
  noted,
  numeral,
  object,
  optional,
  required,
  text,
  type Parsed,
} from "../../core/schema";
import { quote } from "../../core/words";
import { annotations, namespaceName, nonEmptyText, shortName } from "../../units/names";
import { timeoutSeconds } from "./config";

const ROLLS = "Changing it restarts the ingress pods.\n\nIt leaves batch nodes and jobs alone.";

const NEW_ADDRESS = "Changing it makes a new load balancer, with a new address.";

export const TIMEOUT = errorRule(
  "ingress-timeout-syntax",
  'A timeout is whole seconds, a duration such as "30m", or "Never". Write it so.',
);

const timeout = numeral(
  must(
    TIMEOUT,
    (time) =>
      timeoutSeconds(time) === undefined &&
      `${quote(time)} is not a timeout that Traefik takes. Write whole seconds, a duration such as "30m" or "1h30m", or "Never".`,
  ),
);

export const ADDRESS_RANGE = errorRule(
  "address-range",
  'An address range is an IPv4 or IPv6 address, with or without a prefix length. Write it like "10.0.0.0/24".',
);

function rangeProblem(range: string): string | undefined {
  const [, address = "", prefix = "0"] = /^([\da-f.:]+)(?:\/(0|[1-9]\d*))?$/i.exec(range) ?? [];
  const version = isIP(address);
  if (version !== 0 && Number(prefix) <= (version === 4 ? 32 : 128)) return undefined;
  return `${quote(range)} is not an address range. Write one in each item, like "10.0.0.0/24".`;
}

const SWITCHES =
  "Changing it can break connections.\n\nIt keeps the load balancer's address, and leaves batch nodes and jobs alone. When the proxy protocol goes on or off, the load balancer and the ingress pods do not switch at the same moment, and requests fail in between. With `instance` targets, going to or from `direct` replaces the target groups.";

const clientAddress = object(
  {
    method: required(
      choice("ClientAddressMethod", ["direct", "proxy-protocol"]),
      "Whether the address stays on the packets, or comes in a header.\n\nWith `direct`, packets reach the ingress pods with the client's address on them. With `proxy-protocol`, the load balancer names the client in a header at the start of each connection, which also works through PrivateLink and for clients inside the cluster.",
      SWITCHES,
    ),
    trustedRanges: optional(
      held(list(held(text(must(ADDRESS_RANGE, rangeProblem))), 1, 100)),
      "Who may send that header, and so claim to be any client.\n\nGive the load balancer's subnets, or with `instance` targets the nodes' subnets. Default: none, but `proxy-protocol` needs some.",
      ROLLS,
    ),
  },
  { title: "ClientAddress", description: "How the client's IP address gets past the load balancer." },
);

const ingressConfig = object(
  {
    controller: defaulted(
      choice("IngressController", ["traefik", "nginx"]),
      "traefik",
      "Which controller to run. Upstream has retired ingress-nginx.\n\nTraefik reads nginx's annotations too.",
      "Changing it restarts the ingress pods.\n\nIt keeps the address.",
    ),
    additionalConfig: optional(
      held(map(held(noted(text(), { lenient: ["number", "boolean"] })))),
      "Settings, under the keys of ingress-nginx's ConfigMap.\n\nTraefik takes those that it has a flag for, and the others are refused. Default: none.",
      ROLLS,
    ),
    uploadTimeout: optional(
      held(timeout),
      "How long Traefik lets a request take to arrive.\n\nThat includes the body. Give a duration such as `30m`, or `Never` or zero for no limit. It also raises the default of the setting `proxy-read-timeout` by as much. nginx has no such limit, and does not take this field. Default: 60 seconds.",
      ROLLS,
    ),
    allowSnippetAnnotations: defaulted(
      held(flag),
      false,
      "Lets anyone who can write an Ingress add raw configuration.",
      ROLLS,
    ),
    controllerReplicas: defaulted(
      held(integer(0)),
      1,
      "How many pods to run.\n\nTwo or more get a disruption budget.",
      "Changing it adds or removes ingress pods.",
    ),
    enableMetrics: defaulted(flag, false, "Serves Prometheus metrics.\n\nThey get a Service of their own.", ROLLS),
    enableServiceMonitor: defaulted(flag, false, "Creates a ServiceMonitor. It needs `enableMetrics`.", HARMLESS),
    serviceMonitorNamespace: optional(
      namespaceName,
      "Where the ServiceMonitor goes. Default: the controller's.",
      HARMLESS,
    ),
    nlbTargetType: defaulted(
      held(choice("NlbTargetType", ["ip", "instance"])),
      "ip",
      "Whether AWS's load balancer targets pods or nodes.",
      "Changing it replaces the target groups.\n\nIt keeps the address.",
    ),
    scheme: defaulted(
      held(choice("LoadBalancerScheme", ["internal", "internet-facing"])),
      "internal",
      "Who can reach the load balancer.",
      NEW_ADDRESS,
    ),
    clientAddress: optional(
      clientAddress,
      "Shows each client's own address to allow lists, logs and backends. Default: hidden.\n\nThey then see the address of the load balancer or of a node.",
      SWITCHES,
    ),
    loadBalancerClass: optional(
      held(nonEmptyText),
      "Which controller makes the load balancer. Default: follows the node class.\n\nIt is `eks.amazonaws.com/nlb` if the pool's node class is Auto Mode's, else `service.k8s.aws/nlb` if it is AWS's, else the cluster's own.",
      NEW_ADDRESS,
    ),
    namespace: optional(namespaceName, "Where the controller runs. Default: the pool's.", NEW_ADDRESS),
    className: optional(
      shortName,
      "The IngressClass's name. Default: the pool's.",
      "Changing it stops serving the old class.",
    ),
    image: optional(
      held(nonEmptyText),
      "The controller's image. Default: Traefik v3.7.11, or ingress-nginx v1.15.1.",
      ROLLS,
    ),
    serviceAnnotations: optional(
      annotations,
      "More annotations for the load balancer's Service. Default: none.",
      "Changing it may change the address.\n\nSome annotations make a new load balancer. It leaves pods alone.",
    ),
  },
  { title: "IngressConfig", description: "An ingress controller for this pool, on nodes outside it." },
);

export const ingressInputs = {
  ingressConfig: optional(ingressConfig, "Runs an ingress controller, even if it is `{}`. Default: none.", SEE_FIELDS),
};

export type IngressInputs = Parsed<typeof ingressConfig>;
export type ClientAddress = Parsed<typeof clientAddress>;
