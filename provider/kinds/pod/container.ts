/** A container (kubernetes/kubernetes: pkg/apis/core/validation/validation.go, `validateContainerCommon`). */
import type { Report } from "../../core/findings";
import type { Path } from "../../core/path";
import { flag, list, text, integer } from "../../core/schema";
import { dnsLabel, nonEmptyText } from "../../units/names";
import { WITHOUT_IMAGE, choiceOrEmpty } from "../built-in";
import { anything, byVersion, fields, needed, oneOf, hintsFor, type Body, type TypeOf } from "../fields";
import { checkVariableSources, checkVariables, variable, variableSource } from "./environment";
import { checkPorts, containerPort } from "./ports";
import { checkProbes, lifecycle, probe } from "./probes";
import { checkResources, resourceRequirements } from "./resources";
import { checkMounts, volumeMount, type Volumes } from "./volumes";

export const RESTART_POLICIES = ["Always", "OnFailure", "Never"] as const;

const containerSecurity = fields(
  {
    runAsUser: integer(0),
    runAsGroup: integer(0),
    runAsNonRoot: flag,
    privileged: flag,
    allowPrivilegeEscalation: flag,
    readOnlyRootFilesystem: flag,
    capabilities: fields({ add: list(text()), drop: list(text()) }),
    procMount: text(),
    seLinuxOptions: anything,
    seccompProfile: anything,
    appArmorProfile: anything,
    windowsOptions: anything,
  },
  hintsFor(["fsGroup", "supplementalGroups", "sysctls"], "It belongs in the pod's securityContext. Move it there."),
);

export const container = byVersion((version) =>
  fields(
    {
      name: needed(dnsLabel),
      image: version === WITHOUT_IMAGE ? text() : needed(nonEmptyText),
      imagePullPolicy: choiceOrEmpty("Always", "IfNotPresent", "Never"),
      command: list(text()),
      args: list(text()),
      workingDir: text(),
      ports: list(containerPort(version)),
      env: list(variable(version)),
      envFrom: list(variableSource(version)),
      resources: resourceRequirements(version),
      resizePolicy: anything,
      restartPolicy: oneOf(...RESTART_POLICIES),
      restartPolicyRules: anything,
      volumeMounts: list(volumeMount(version)),
      volumeDevices: anything,
      livenessProbe: probe(version),
      readinessProbe: probe(version),
      startupProbe: probe(version),
      lifecycle: lifecycle(version),
      securityContext: containerSecurity,
      terminationMessagePath: text(),
      terminationMessagePolicy: choiceOrEmpty("File", "FallbackToLogsOnError"),
      stdin: flag,
      stdinOnce: flag,
      tty: flag,
    },
    {
      cmd: 'Use "args" for what Docker calls CMD.',
      entrypoint: 'Use "command" for what Docker calls ENTRYPOINT.',
      environment: 'Use "env".',
      port: 'Use "ports", as in ports: [{containerPort: 8080}].',
      containerPort: 'It belongs in an item of "ports". Move it there.',
    },
  ),
);

export type Container = TypeOf<typeof container>;

export function checkContainer(written: Body<Container>, volumes: Volumes, at: Path, report: Report): void {
  checkResources(written.resources, "container", [...at, "resources"], report);
  checkPorts(written.ports, [...at, "ports"], report);
  checkVariables(written.env, [...at, "env"], report);
  checkVariableSources(written.envFrom, [...at, "envFrom"], report);
  checkMounts(written.volumeMounts, volumes, [...at, "volumeMounts"], report);
  checkProbes(written, at, report);
}
