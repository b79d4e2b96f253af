/** Where an input was written. */
export type Path = readonly (string | number)[];

/** In Pulumi's notation: `flavors[1].limits["nvidia.com/gpu"]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, i) => {
      if (typeof step === "number" || !/^[A-Za-z_][\w-]*$/.test(step)) return `[${JSON.stringify(step)}]`;
      return i === 0 ? step : `.${step}`;
    })
    .join("");
}

/** The reverse of `formatPath`; undefined for any other text. */
export function parsePath(text: string): Path | undefined {
  const steps = [...text.matchAll(/(?:^|(?<=.)\.)([^.[\]"]+)|\[(\d+)\]|\["([^"]*)"\]/gy)];
  if (steps.length === 0 || steps.map(([whole]) => whole).join("") !== text) return undefined;
  return steps.map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, i) => step === path[i]);
}

const origins = new WeakMap<object, Path>();

export function locate<T extends object>(parsed: T, path: Path): T {
  origins.set(parsed, path);
  return parsed;
}

export function isLocated(value: unknown): value is object {
  return typeof value === "object" && value !== null && origins.has(value);
}

/** Where a parsed object was written, wherever inheritance has taken it since; then any further steps. */
export function pathOf(parsed: object, ...steps: Path): Path {
  return [...(origins.get(parsed) ?? []), ...steps];
}
