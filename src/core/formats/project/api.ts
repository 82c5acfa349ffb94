/** What a page can ask of a project, whether the companion keeps it in a file or the browser keeps it. */

export interface SavedCall {
  /** A name under `servers`, or an address. */
  server: string;
  method: string;
  /** JSON text, with every digit as it was written. So is `expect`. */
  params?: string | undefined;
  expect?: string | undefined;
}

/** What a user is shown before a server is used. It holds no value of the process's. */
export interface ServerPreview {
  name: string;
  isCommand: boolean;
  /** Its command line or its address. */
  where: string;
  /** The process's variables that it refers to. */
  variables: string[];
}

export interface CallPreview extends Pick<SavedCall, 'server' | 'method'> {
  name: string;
  /** The tool or the prompt that it names. */
  item: string | undefined;
  /** The start of its arguments or its text. */
  summary: string;
  /** It has an `expect`. */
  isTest: boolean;
  /** It changes whenever the call does. */
  revision: string;
}

export interface ProjectView {
  environment: string | undefined;
  environments: string[];
  servers: ServerPreview[];
  calls: CallPreview[];
}

/** A request that acts on something says how it was shown, and fails if someone has changed it since. */
export interface ProjectApi<Target> {
  /** An environment that is gone gives way to the first. */
  view(environment: string | undefined): Promise<ProjectView>;
  pick(server: ServerPreview, environment: string | undefined): Promise<Target>;
  /** With the environment's values in its params. */
  call(call: CallPreview, environment: string | undefined): Promise<SavedCall>;
  /** `source` names the saved call that it was made from, whose references it keeps. Without an `expect`, an old one stays. */
  save(
    name: string,
    call: SavedCall,
    environment: string | undefined,
    replaces?: CallPreview,
    source?: string,
  ): Promise<void>;
  remove(call: CallPreview): Promise<void>;
}

export const PROJECT_METHODS = ['view', 'pick', 'call', 'save', 'remove'] as const;
