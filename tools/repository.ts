/** The repository that a release is made in. No file on a branch names one, since whoever held that name could serve our users a program. */
import { PACKAGE } from "./project";

export interface Repository {
  /** As `owner/name`. */
  name: string;
  url: string;
  /** Where Pulumi downloads this version's plugin. */
  pluginDownloadURL: string;
}

export const TAG: string = `v${PACKAGE.version}`;

const GITHUB = "https://github.com";

/** Reads the two variables that GitHub Actions sets. With no GITHUB_REPOSITORY, there is no repository. */
export function repositoryOf(env: NodeJS.ProcessEnv): Repository | undefined {
  const name = env.GITHUB_REPOSITORY;
  const server = env.GITHUB_SERVER_URL || GITHUB;
  if (!name) return undefined;
  if (!/^\w[\w-]*\/(?!\.+$)[\w.-]+$/.test(name))
    throw new Error(
      `GITHUB_REPOSITORY is ${JSON.stringify(name)}. Set it to the repository's owner/name, or unset it.`,
    );
  if (!/^(https:\/\/[\w.-]+|http:\/\/127\.0\.0\.1)(:\d+)?$/.test(server))
    throw new Error(`GITHUB_SERVER_URL must be https:// and a host with nothing after it, such as ${GITHUB}.`);
  const url = `${server}/${name}`;
  // A github:// address also reaches a private repository, but it cannot hold the /api/v3 of an Enterprise server.
  // See newGithubSource in pulumi/pulumi, sdk/go/common/workspace/plugins.go.
  const pluginDownloadURL = server === GITHUB ? `github://api.github.com/${name}` : `${url}/releases/download/${TAG}`;
  return { name, url, pluginDownloadURL };
}
