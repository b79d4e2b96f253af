import {
  HARMLESS,
  choice,
  defaulted,
  flag,
  held,
  list,
  must,
  object,
  optional,
  required,
  text,
  type Parsed,
} from "../../core/schema";
import { OLDEST, strategy } from "../../kinds/lease";
import { candidateName, candidateVersion } from "../../kinds/lease-candidate";
import { NAME, dnsLabelProblem, namespaceName, subdomain, subdomainProblem } from "../../units/names";

const version = held(candidateVersion);

function accountProblem(account: string): string | undefined {
  const slash = account.indexOf("/");
  return (
    subdomainProblem(account.slice(slash + 1)) ?? (slash < 0 ? undefined : dnsLabelProblem(account.slice(0, slash)))
  );
}

const candidate = object(
  {
    name: required(candidateName, "The identity of the process.", HARMLESS),
    binaryVersion: required(version, "Its version, as strict semver.", HARMLESS),
    emulationVersion: optional(
      version,
      `The version that it behaves as: at most \`binaryVersion\`, and required under \`${OLDEST}\`. Default: the candidate states none.`,
      HARMLESS,
    ),
    strategy: defaulted(held(strategy), OLDEST, "How the leader is chosen.", HARMLESS),
  },
  {
    title: "LeaseCandidateConfig",
    description: "A declared candidate. It cannot lead: only a running process that renews it can.",
    hints: Object.fromEntries(
      ["renewTime", "pingTime"].map((name) => [name, "A declared time could unseat the real leader. Remove it."]),
    ),
  },
);

const MOVES = "Changing it makes the leader exit.\n\nThe Lease is deleted, and another is created.";

const lease = object(
  {
    name: required(subdomain, "The Lease's name.\n\nThe electors are told this name.", MOVES),
    namespace: optional(namespaceName, "Its namespace. Default: the pool's.", MOVES),
    serviceAccounts: optional(
      list(held(text(must(NAME, accountProblem)))),
      "The electors' service accounts, as `name` or `namespace/name`. Default: none.",
      "Changing it unseats a leader that is left out.",
    ),
    coordinated: defaulted(
      flag,
      false,
      "Lets the electors register LeaseCandidates, for coordinated leader election.",
      "Changing it to false stops coordinated electors.",
    ),
    candidates: optional(
      list(candidate),
      "Candidates to declare in the `leaseCandidates` output. Default: none.",
      HARMLESS,
    ),
    candidateApiVersion: optional(
      choice("CandidateApiVersion", ["v1alpha2", "v1beta1"]),
      "Creates the candidates as objects too, under this API version. Default: not created.",
      HARMLESS,
    ),
  },
  {
    title: "LeaseConfig",
    description: "A Lease for leader election, with the least RBAC that works.",
    hints: Object.fromEntries(
      ["holderIdentity", "leaseDurationSeconds", "renewTime"].map((name) => [name, "The elector owns it. Remove it."]),
    ),
  },
);

export const leaseInputs = {
  leases: optional(
    list(lease, 0, 1000),
    "Leases for leader election. Default: none.",
    "Changing it by removing a Lease makes its leader exit.\n\nAdding or reordering disturbs no leader.",
  ),
};

export type LeaseInputs = Parsed<typeof lease>;
export type CandidateInputs = Parsed<typeof candidate>;
