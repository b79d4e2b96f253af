/**
 * How long an upload may take. Two of Traefik's timeouts cut one short (traefik/traefik):
 * - An entry point's read timeout covers the whole of a request (pkg/server/server_entrypoint_tcp.go).
 * - `proxy-read-timeout` is the wait for the backend's answer (pkg/server/service/transport.go, `connWithTimeouts`).
 *   Unless requests are buffered, that wait starts with the upload.
 */
import { warningRule, type Report } from "../../core/findings";
import { derive, isUnknown, type Val } from "../../core/held";
import { formatDuration } from "../../units/duration";
import { limitsBody, knownSettings, timeoutSeconds } from "./config";
import { NO_EFFECT } from "./controller";
import type { IngressInputs } from "./inputs";

export const CUT_SHORT = warningRule(
  "ingress-upload-timeout",
  "One of Traefik's timeouts would cut long uploads short. The other settings expect such uploads. Set `uploadTimeout`, and keep `proxy-read-timeout` above it or leave that out.",
);

/** Traefik's default for both timeouts, in seconds. */
const DEFAULT_TIMEOUT = 60;
/** To arrive within a minute, a body of this size needs 14 Mbit/s. */
const LARGE_BODY = 100 * 1024 ** 2;

/** In seconds. Zero is no limit. */
function limitOf(uploadTimeout: string): number {
  return timeoutSeconds(uploadTimeout) ?? 0;
}

export function readTimeoutFlags({ uploadTimeout }: IngressInputs, entryPoints: string[]): Val<string>[] {
  if (uploadTimeout === undefined) return [];
  return entryPoints.map((name) =>
    derive(uploadTimeout, (time) => `--entrypoints.${name}.transport.respondingtimeouts.readtimeout=${limitOf(time)}s`),
  );
}

/** A default for `proxy-read-timeout` that leaves the backend its usual time after the longest upload. */
export function backendTimeoutFor({ uploadTimeout }: IngressInputs): Record<string, Val<string>> {
  if (uploadTimeout === undefined) return {};
  const wait = derive(uploadTimeout, (time) => (limitOf(time) === 0 ? "0" : `${limitOf(time) + DEFAULT_TIMEOUT}`));
  return { "proxy-read-timeout": wait };
}

function checkWithoutTimeout(config: IngressInputs, report: Report): void {
  const settings = knownSettings(config);
  const warn = (key: string, hint: string): void =>
    report.add(
      CUT_SHORT,
      ["ingressConfig", "additionalConfig", key],
      `${hint}, but Traefik cuts off any request that takes more than ${DEFAULT_TIMEOUT} seconds to arrive. Set ingressConfig.uploadTimeout to the time that the longest upload needs, such as "30m".`,
    );
  report.check(settings["proxy-body-size"], (size) => {
    if (size === "0" || Number(size) >= LARGE_BODY) warn("proxy-body-size", "This allows large uploads");
  });
  report.check(settings["proxy-send-timeout"], (time) => {
    if (time === "0" || Number(time) > DEFAULT_TIMEOUT) warn("proxy-send-timeout", "This allows slow uploads");
  });
}

function checkBackendTimeout(config: IngressInputs, uploadTimeout: Val<string>, report: Report): void {
  const settings = knownSettings(config);
  report.check(
    [uploadTimeout, settings["proxy-read-timeout"], settings["proxy-body-size"], settings["proxy-request-buffering"]],
    ([upload, backend, size, buffering]) => {
      const buffered = buffering === undefined ? limitsBody(size) : buffering === "true";
      const wait = Number(backend) || Infinity;
      if (buffered || wait >= (limitOf(upload) || Infinity)) return;
      report.add(
        CUT_SHORT,
        ["ingressConfig", "additionalConfig", "proxy-read-timeout"],
        `Traefik starts to wait for the backend's answer when an upload starts, so this cuts uploads off after ${formatDuration(wait)}, before uploadTimeout does. Remove this setting, raise it, or turn proxy-request-buffering on.`,
      );
    },
  );
}

export function checkUploads(config: IngressInputs, report: Report): void {
  const { controller, uploadTimeout } = config;
  if (controller === "traefik") {
    if (uploadTimeout === undefined) checkWithoutTimeout(config, report);
    else checkBackendTimeout(config, uploadTimeout, report);
  } else if (uploadTimeout !== undefined && !isUnknown(uploadTimeout)) {
    report.add(
      NO_EFFECT,
      ["ingressConfig", "uploadTimeout"],
      "nginx lets an upload take any time, so long as it never pauses for longer than the setting client-body-timeout. Remove this.",
    );
  }
}
