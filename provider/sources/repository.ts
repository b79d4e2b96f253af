/** The files of a folder as they belong together: in charts, and under kustomizations. */
import { basename, dirname, relative, resolve, sep } from "node:path";
import { remembered } from "../core/data";
import { deployersIn, pathPatternOf, type Deployer } from "./deployers";
import { isFolder, isSelector, isWithin } from "./folders";
import { PATCH_FIELDS, kustomizationIn, targetsAny, type Kustomization } from "./kustomization";
import { isManifest, isOurManifest } from "./manifests";

export interface FolderFile {
  /** What messages call it. */
  file: string;
  /** The folder that was given. */
  folder: string;
  text: string;
  /** Its documents, if it could be parsed. */
  values?: unknown[];
  /** Whether it holds anything that gave no object. */
  isUnread: boolean;
  isTemplate?: true;
  /** Why it is not read, if it may hold pools or objects of Karpenter or Kueue. */
  doubt?: string;
  kustomization?: Kustomization;
  /** For Terraform code, the files that it names. */
  inputs?: string[];
}

/** Its path from the folder that was given, which is the same on both sides of an update. */
export function pathInFolder({ folder, file }: FolderFile): string {
  return relative(folder, file);
}

/** A component edits all that the kustomization or the deployer which lists it applies. */
export function isComponent({ kustomization }: FolderFile): boolean {
  return kustomization?.fields.kind === "Component";
}

const OUR_API_VERSION = /(karpenter\.[\w.]+|kueue\.x-k8s\.io|(?<!\.)eks\.amazonaws\.com)\/(v\d|[{$])/;
const OUR_KIND = /\bkind\W{1,4}(NodePool|(EC2|AKS)NodeClass|(Cluster|Local)Queue|ResourceFlavor)\b/;
const POOL_TYPE = /\bworkpool:(index:)?WorkPool\b/i;

/** Whether a text of any form may spell out a pool, or an object of Karpenter or Kueue. */
export function declaresOurs(text: string): boolean {
  // UTF-16 without a byte order mark has a zero byte beside each letter.
  const letters = text.replaceAll("\0", "");
  return [OUR_API_VERSION, OUR_KIND, POOL_TYPE].some((pattern) => pattern.test(letters));
}

function ourManifestsIn({ values = [] }: FolderFile): unknown[] {
  return values.filter(isManifest).filter(isOurManifest);
}

export class Repository {
  /** By the absolute path. */
  readonly byPath: Map<string, FolderFile>;
  readonly deployers: (Deployer & { file: FolderFile })[];
  private outermost?: FolderFile[];
  /** The folders that have a Chart.yaml. */
  private readonly charts: string[];
  private readonly reaches = new Map<FolderFile, Set<FolderFile>>();
  private readonly applied = new Map<string, Set<FolderFile>>();

  constructor(readonly files: FolderFile[]) {
    this.byPath = new Map(files.map((one) => [resolve(one.file), one]));
    this.deployers = files.flatMap((file) => {
      const own = (file.values ?? []).flatMap((value) => deployersIn(value, file.folder));
      return own.map((deployer) => ({ ...deployer, file }));
    });
    const charts = files.filter(({ file }) => basename(file) === "Chart.yaml").map(({ file }) => dirname(file));
    this.charts = charts.sort((a, b) => a.split(sep).length - b.split(sep).length);
  }

  /** The folder of the chart that a file is part of. A subchart is part of its parent, which gives it values. */
  chartOf({ file }: FolderFile): string | undefined {
    return this.charts.find((chart) => isWithin(chart, file));
  }

  /** The files that a kustomization means by a path. */
  at(path: string): FolderFile[] {
    const file = isFolder(path) ? kustomizationIn(path) : path;
    if (file === undefined) return this.files.filter((one) => isWithin(path, one.file));
    return [this.byPath.get(resolve(file)) ?? []].flat();
  }

  /** The kustomizations that take a file as a patch, or as an input. */
  kustomizationsUsing({ file }: FolderFile): FolderFile[] {
    return this.files.filter(({ kustomization }) => {
      const paths = kustomization ? [...kustomization.patches, ...kustomization.inputs] : [];
      return paths.some((path) => resolve(path) === resolve(file));
    });
  }

  /** The file itself, and for a kustomization all files that it is built from. */
  reachOf(start: FolderFile): Set<FolderFile> {
    return remembered(this.reaches, start, () => {
      const reached = new Set([start]);
      for (const { kustomization } of reached) {
        if (!kustomization) continue;
        const { resources, patches, inputs } = kustomization;
        const paths = [...resources.values(), ...patches, ...inputs].filter((path) => path !== undefined);
        for (const file of paths.flatMap((path) => this.at(path))) reached.add(file);
      }
      return reached;
    });
  }

  reachOfAll(starts: FolderFile[]): Set<FolderFile> {
    return new Set(starts.flatMap((start) => [...this.reachOf(start)]));
  }

  /** The kustomizations that are built from the file. */
  builtFrom(file: FolderFile): FolderFile[] {
    return this.files.filter((one) => one.kustomization && this.reachOf(one).has(file));
  }

  /** Those of them that no other lists. */
  outermostAround(file: FolderFile): FolderFile[] {
    if (!this.outermost) {
      const all = this.files.filter(({ kustomization }) => kustomization);
      const listed = new Set(all.flatMap((one) => [...this.reachOf(one)].slice(1)));
      this.outermost = all.filter((one) => !listed.has(one));
    }
    return this.outermost.filter((one) => this.reachOf(one).has(file));
  }

  /** The Terraform code that may read the file: that of its folder, that which names it, and for variables that above it. */
  terraformAround({ file }: FolderFile): FolderFile[] {
    const code = this.files.filter(({ inputs }) => inputs);
    const readers = code.filter((one) => {
      if (file.endsWith(".tfvars")) return isWithin(dirname(one.file), file);
      return dirname(one.file) === dirname(file) || one.inputs!.includes(file);
    });
    const folders = new Set(readers.map((one) => dirname(one.file)));
    return code.filter((one) => folders.has(dirname(one.file)));
  }

  /** The files that a deployer applies, or may if its path is a template. A patch for one has neither path nor source. */
  appliedBy(deployer: Deployer): Set<FolderFile> {
    const { path, overlay } = deployer;
    if (overlay.path === undefined && overlay.sourceRef === undefined) return new Set();

    const pattern = pathPatternOf(deployer);
    return remembered(this.applied, String(path ?? pattern), () => {
      const matching = pattern ? this.files.filter((one) => pattern.test(pathInFolder(one))) : [];
      return this.reachOfAll(path === undefined ? matching : this.at(path));
    });
  }

  /** More cautious than `appliedBy`: a deployer whose folder is not found may apply any file, and so may a patch for one. */
  private mayApply({ path }: Deployer, file: FolderFile): boolean {
    return path === undefined || this.at(path).some((one) => this.reachOf(one).has(file));
  }

  /** Whether Flux or Argo CD is known to apply the file with all others of its directory. */
  isDeployed(file: FolderFile): boolean {
    const isOfDirectory = ({ path }: Deployer): boolean => path !== undefined && !relative(path, dirname(file.file));
    return this.deployers.some(isOfDirectory) && !this.isPickedByName(file);
  }

  /** Whether the file's name may decide if it is applied. */
  isPickedByName(file: FolderFile): boolean {
    if (this.deployers.some((one) => one.picksByName && this.mayApply(one, file))) return true;
    return this.files.some((one) => isSelector(one.file) && isWithin(dirname(one.file), file.file));
  }

  /** The files in which Flux or Argo CD is told to patch the file's objects of Karpenter or Kueue. */
  deployersPatching(file: FolderFile): FolderFile[] {
    const patches = ({ overlay }: Deployer): boolean => {
      const written = JSON.stringify(PATCH_FIELDS.map((name) => overlay[name]));
      return "components" in overlay || declaresOurs(written) || targetsAny(overlay, ourManifestsIn(file));
    };
    return this.deployers.filter((one) => patches(one) && this.mayApply(one, file)).map((one) => one.file);
  }

  /** Whether a kustomization patches or renames objects of Karpenter or Kueue, or gives a LocalQueue its namespace. */
  editsOurs(file: FolderFile): boolean {
    if (!file.kustomization) return false;
    const { fields, patches } = file.kustomization;
    const edits = [file, ...patches.flatMap((path) => this.at(path))];
    if (edits.some(({ text }) => declaresOurs(text))) return true;

    const reached = [...this.reachOf(file)];
    if (targetsAny(fields, reached.flatMap(ourManifestsIn))) return true;

    const texts = reached.map(({ text }) => text);
    if (fields.namePrefix ?? fields.nameSuffix) return texts.some(declaresOurs);
    return fields.namespace !== undefined && texts.some((text) => /^kind: *LocalQueue/m.test(text));
  }
}
