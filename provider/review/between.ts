/** The step from one source to another, as a preview would show it. */
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { canonical, firstOfEach, unique } from "../core/data";
import { errorsIn, type Finding } from "../core/findings";
import { heldIn } from "../core/held";
import { say, shownFew, verbatim, type Words } from "../core/saying";
import { check, isJudged } from "../rules/check";
import { readDocuments, type ReadFiles } from "../sources/documents";
import { DUPLICATE_KEY, NOT_READ } from "../sources/file-rules";
import { nameOfFile } from "../sources/files";
import { isFolder } from "../sources/folders";
import { formatFileFinding } from "../sources/located";
import { nothingToRead, sourcesOf, type ObjectOptions, type Sources } from "../sources/objects";
import { variableNamesIn } from "../sources/variables";
import { foreignStepsBetween } from "./foreign/steps";
import { stepsBetween } from "./pairing";
import { surroundingsOf, type CheckoutChanges } from "./surroundings";
import { unseenFiles } from "./unread-files";
import { unseenFile, type Unseen, type Update } from "./update";

interface Side extends Sources, Pick<ReadFiles, "repository"> {
  file: string;
  errors: Finding[];
  isAbsent: boolean;
}

/**
 * Git keeps no empty folder, so a checkout lacks the path before its first manifest and after its last. That is told
 * from a slip by the other path, which ends alike, and by the checkout itself, which is there.
 */
function isAbsentBeside(path: string, other: string): boolean {
  if (path === "-" || existsSync(path) || !existsSync(other)) return false;

  let checkout = resolve(path);
  for (let twin = resolve(other); basename(checkout) === basename(twin); twin = dirname(twin)) {
    checkout = dirname(checkout);
    if (isFolder(checkout)) return true;
  }
  return false;
}

/** A folder may hold nothing yet, but an empty file is more often the output of a command that failed. */
async function sideOf(file: string, other: string, { addedTypes, exclude }: ObjectOptions): Promise<Side> {
  const isAbsent = isAbsentBeside(file, other);
  const read = await readDocuments(isAbsent ? [] : [file], { exclude });
  if (read.documents.length === 0 && !isAbsent && !isFolder(file)) throw nothingToRead([file], read.warnings);

  const sources = await sourcesOf(read, addedTypes);
  const errors = errorsIn([...sources.findings, ...check(sources.objects)]);
  return { ...sources, repository: read.repository, file, errors, isAbsent };
}

function isEmpty({ objects, pools, foreign, repository }: Side): boolean {
  return [objects.docs, pools, foreign, repository.files].every(({ length }) => length === 0);
}

function formatted(findings: Finding[]): string[] {
  return findings.map(formatFileFinding);
}

/** Those of the new side that the old one did not have already. */
function addedTo(old: Finding[], next: Finding[]): Finding[] {
  const keyOf = ({ rule, object, path }: Finding): string => canonical([rule, object, path]);
  const known = new Set(old.map(keyOf));
  return next.filter((finding) => !known.has(keyOf(finding)));
}

/** kubectl drops what a later key overwrites, so the update may not be the one that is written. */
function overwrittenIn(old: Side, next: Side): Unseen[] {
  const duplicates = addedTo(old.findings, next.findings).filter(({ rule }) => rule === DUPLICATE_KEY.id);
  return duplicates.map(({ file, line, message }) => unseenFile(`${file}:${line}`, verbatim(message)));
}

/** Its objects may have been in another place, from which they are moved or edited. */
function absenceOf({ file, isAbsent }: Side): Unseen[] {
  const reason = "It does not exist, so it counts as empty. If its manifests are elsewhere, compare those.";
  return isAbsent ? [unseenFile(file, reason)] : [];
}

function manifestsIn({ objects }: Side): unknown[] {
  return objects.docs.filter(isJudged).map(({ manifest }) => manifest);
}

const MOST_VARIABLES_NAMED = 20;

/** A `${...}` in a script is the shell's, unless Flux fills it in. */
function variableAssumptions(manifests: unknown[], { changedVariables, fillsInVariables }: CheckoutChanges): Words[] {
  const variables = unique(variableNamesIn(fillsInVariables ? manifests : heldIn(manifests)));
  const kept = variables.filter((name) => !changedVariables.includes(name));
  if (kept.length === 0) return [];
  return [
    say`These variables are taken to keep their values, though something other than the files may set them: ${shownFew(kept, MOST_VARIABLES_NAMED)}.`,
  ];
}

/** What a program or a preview leaves out can change while the file does not. */
function leftOutOf({ file: given, findings }: Side): Unseen[] {
  const unread = findings.filter(({ rule }) => rule === NOT_READ.id);
  const parts = unread.filter(({ path, file }) => path.length > 0 || file === nameOfFile(given));
  return parts.map(({ file = "", message }) => unseenFile(file, verbatim(message)));
}

/** Each is a file or a folder of any source. Errors that the old manifests had already are not the update's. */
export async function previewBetween(oldFile: string, newFile: string, options: ObjectOptions = {}): Promise<Update> {
  const old = await sideOf(oldFile, newFile, options);
  const next = await sideOf(newFile, oldFile, options);
  const sides = [old, next];
  if (sides.every(isEmpty) && [oldFile, newFile].some(isFolder)) throw nothingToRead([oldFile, newFile], []);

  // A pool with an error lacks objects, which would seem to be deleted.
  const ofPools = [...old.errors, ...next.errors].filter(({ isInput }) => isInput);
  if (ofPools.length > 0) return { steps: [], complete: false, errors: formatted(ofPools), isOfFiles: true };

  const manifests = sides.flatMap(manifestsIn);
  const inFolder = unseenFiles(old.repository, next.repository, unique(variableNamesIn(manifests)));
  const surroundings = await surroundingsOf(old, next, options.exclude);
  const unseen = firstOfEach([...inFolder, ...surroundings.unseen], ({ name }) => name);
  return {
    ...stepsBetween(old, next),
    complete: true,
    errors: formatted(addedTo(old.errors, next.errors)),
    isOfFiles: true,
    foreign: foreignStepsBetween(old.foreign, next.foreign),
    unseen: [...sides.flatMap(absenceOf), ...overwrittenIn(old, next), ...unseen, ...sides.flatMap(leftOutOf)],
    assumptions: variableAssumptions(manifests, surroundings),
  };
}
