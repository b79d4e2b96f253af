/** Rules on whose address the controller sees. */
import { unique } from "../../core/data";
import { warningRule, type Report } from "../../core/findings";
import { entriesOf, isUnknown, itemsOf, peek, type Val } from "../../core/held";
import { MISSING } from "../../core/shape-faults";
import { quote } from "../../core/words";
import {
  passingFor,
  PRESERVE,
  PROXY_PROTOCOL,
  passingKeys,
  passingOf,
  passingSetBy,
  type Passing,
} from "./client-address";
import { KEY, knownSettings } from "./config";
import { INGRESS_ANNOTATION, NLB, NO_EFFECT, SERVICE_PORTS, type Controller } from "./controller";
import type { ClientAddress, IngressInputs } from "./inputs";

export const INGRESS_CLIENT_ADDRESS = warningRule(
  "ingress-client-address",
  "The controller does not see the client's address. It sees that of the load balancer or of a node, so an IP allow list admits everyone or no one. Set `clientAddress`, or ignore this rule if nothing depends on the address.",
);
export const UNREAD = warningRule(
  "ingress-proxy-protocol",
  "A port gets the load balancer's PROXY header but reads none, so requests or health checks fail. Use `clientAddress` in place of the annotation, and check health on the traffic port.",
);
export const TRUSTS_ALL = warningRule(
  "ingress-trusts-everyone",
  "The controller believes whatever address a header names, whoever sent it, so anything that can reach it can claim to be any client. List only your own proxies, in `trustedRanges` or nginx's `proxy-real-ip-cidr`.",
);

const PORTS = Object.values(SERVICE_PORTS);
/** The settings of nginx that admit or refuse by address. */
const ADDRESS_LISTS = ["whitelist-source-range", "denylist-source-range", "block-cidrs"];
/** The settings with which nginx takes the address from a header. */
const FORWARDED_SETTINGS = ["use-forwarded-headers", "enable-real-ip"];
const HEADER_SETTINGS = ["use-proxy-protocol", ...FORWARDED_SETTINGS];

function at(...steps: (string | number)[]): (string | number)[] {
  return ["ingressConfig", ...steps];
}

/** The user's annotations that bear on the address. */
function passingAnnotations({ serviceAnnotations }: IngressInputs): Record<string, Val<string>> {
  const keys = PORTS.flatMap(passingKeys);
  return Object.fromEntries(entriesOf(serviceAnnotations).filter(([key]) => keys.includes(key)));
}

/** Without the input, the user may have arranged it by hand, or half of it. */
function checkByHand(config: IngressInputs, report: Report): void {
  if (isUnknown(config.serviceAnnotations) || isUnknown(config.additionalConfig)) return;
  const settings = knownSettings(config);
  const headers = Object.fromEntries(HEADER_SETTINGS.map((key) => [key, settings[key]]));

  report.check([passingAnnotations(config), headers, config.nlbTargetType], ([annotations, reads, targets]) => {
    const ports = PORTS.map((port) => passingOf(annotations, port));
    if (ports.some((port) => port[PROXY_PROTOCOL]) && reads["use-proxy-protocol"] !== "true") {
      const message = `These annotations make the load balancer start each connection with a PROXY header, which ${config.controller} is not set up to read, so requests fail. Remove them, and set ingressConfig.clientAddress with the method "proxy-protocol".`;
      return report.add(UNREAD, at("serviceAnnotations"), message);
    }

    const readsHeader = Object.values(reads).includes("true");
    const isPreserved = targets === "ip" && ports.every((port) => port[PRESERVE]);
    if (readsHeader || isPreserved) return;

    const seen = `${config.controller} sees the address of the load balancer or of a node, not the client's`;
    for (const key of ADDRESS_LISTS.filter((list) => list in settings))
      report.add(
        INGRESS_CLIENT_ADDRESS,
        at("additionalConfig", key),
        `${seen}, so this list cannot tell clients apart. Set ingressConfig.clientAddress.`,
      );
    report.check(config.scheme, (scheme) => {
      if (scheme !== "internet-facing") return;
      const message = `${seen}, so an Ingress whose IP allow list includes your private network admits the whole internet. Set ingressConfig.clientAddress, or add this rule to ignoreWarnings if no Ingress has such a list.`;
      report.add(INGRESS_CLIENT_ADDRESS, at("scheme"), message);
    });
  });
}

function checkRanges({ method, trustedRanges }: ClientAddress, report: Report): void {
  const path = at("clientAddress", "trustedRanges");
  if (method === "proxy-protocol" && trustedRanges === undefined) {
    const message = `Whoever may send a PROXY header can claim any address, so say who may. Add trustedRanges with the load balancer's subnets, such as ["10.0.0.0/24"]; with nlbTargetType "instance", give the nodes' subnets.`;
    report.add(MISSING, path, message);
  }
  if (method === "direct" && trustedRanges !== undefined && !isUnknown(trustedRanges))
    report.add(
      NO_EFFECT,
      path,
      'Only the method "proxy-protocol" has senders to trust. Use that method, or remove this.',
    );

  itemsOf(trustedRanges).forEach((written, i) =>
    report.check(written, (range) => {
      if (range.endsWith("/0"))
        report.add(
          TRUSTS_ALL,
          [...path, i],
          "This is every address, so anything that can reach the ingress pods can claim to be any client. List only the load balancer's subnets.",
        );
    }),
  );
}

function checkConflicts(config: IngressInputs, { method }: ClientAddress, report: Report): void {
  const wanted = passingFor(method);
  const differing = (set: Passing): string[] =>
    ([PROXY_PROTOCOL, PRESERVE] as const).filter((name) => name in set && set[name] !== wanted[name]);
  for (const [key, written] of Object.entries(passingAnnotations(config))) {
    report.check(written, (value) => {
      for (const name of unique(PORTS.flatMap((port) => differing(passingSetBy(key, value, port))))) {
        const message = `This sets ${name} to the opposite of what the clientAddress method ${quote(method)} needs. Remove it from here.`;
        report.add(INGRESS_ANNOTATION, at("serviceAnnotations", key), message);
      }
    });
  }

  if (config.controller !== "nginx") return;
  const taken = ["use-proxy-protocol", ...(method === "proxy-protocol" ? ["proxy-real-ip-cidr"] : [])];
  for (const key of taken.filter((setting) => setting in knownSettings(config)))
    report.add(KEY, at("additionalConfig", key), "ingressConfig.clientAddress decides this setting. Remove it.");
}

/**
 * HTTP health checks carry the header too (kubernetes-sigs/aws-load-balancer-controller, docs/guide/service/nlb.md).
 * The default check only opens a connection, and passes.
 */
function checkHealthPort({ serviceAnnotations }: IngressInputs, controller: Controller, report: Report): void {
  const protocolKey = `${NLB}healthcheck-protocol`;
  const portKey = `${NLB}healthcheck-port`;
  const annotations: Partial<Record<string, Val<string>>> = peek(serviceAnnotations) ?? {};
  const readers = ["traffic-port", ...Object.keys(SERVICE_PORTS), ...controller.proxyProtocolPorts.map(String)];
  report.check([annotations[protocolKey], annotations[portKey]], ([protocol = "tcp", port = "traffic-port"]) => {
    if (protocol.toLowerCase() === "tcp" || readers.includes(port)) return;
    const message = `The load balancer starts its health checks with a PROXY header too, and port ${quote(port)} does not read one, so every target would count as unhealthy. Remove this annotation and the one for the protocol.`;
    report.add(UNREAD, at("serviceAnnotations", portKey), message);
  });
}

/**
 * Between IPv6 and IPv4, the source is always the load balancer (kubernetes-sigs/aws-load-balancer-controller,
 * docs/guide/service/annotations.md, `preserve_client_ip`).
 */
function checkDualStack({ serviceAnnotations }: IngressInputs, report: Report): void {
  const key = `${NLB}ip-address-type`;
  report.check(peek(serviceAnnotations)?.[key], (type) => {
    if (type !== "dualstack") return;
    const message = `A dual-stack load balancer puts its own address on each client whose IP version is not that of the pods, so an allow list that includes your private network admits those. Use the clientAddress method "proxy-protocol".`;
    report.add(INGRESS_CLIENT_ADDRESS, at("serviceAnnotations", key), message);
  });
}

/**
 * nginx takes the address from X-Forwarded-For under these settings, from any sender unless `proxy-real-ip-cidr` is set
 * (kubernetes/ingress-nginx: rootfs/etc/nginx/template/nginx.tmpl). A network load balancer passes the header on as it came.
 */
function checkForwardedHeaders(config: IngressInputs, report: Report): void {
  const settings = knownSettings(config);
  if (config.controller !== "nginx" || "proxy-real-ip-cidr" in settings) return;
  for (const key of FORWARDED_SETTINGS) {
    report.check(settings[key], (value) => {
      if (value !== "true") return;
      const message = `nginx would believe the X-Forwarded-For header of any client, so anyone could pass an IP allow list. Remove this, or list the proxies in front of the load balancer in proxy-real-ip-cidr.`;
      report.add(TRUSTS_ALL, at("additionalConfig", key), message);
    });
  }
}

export function checkClientAddress(config: IngressInputs, controller: Controller, report: Report): void {
  const { clientAddress } = config;
  if (clientAddress?.method !== "proxy-protocol") checkForwardedHeaders(config, report);
  if (!clientAddress) return checkByHand(config, report);
  checkRanges(clientAddress, report);
  checkConflicts(config, clientAddress, report);
  if (clientAddress.method === "proxy-protocol") checkHealthPort(config, controller, report);
  else checkDualStack(config, report);
}
