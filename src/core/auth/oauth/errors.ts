export interface SignInErrorDetails {
  /** Lines to copy into a server's configuration. */
  fix?: string;
  /** The user has to enter a client id. */
  wantsClient?: boolean;
}

/** Why a step cannot go on, in words for the user. */
export class SignInError extends Error {
  constructor(
    message: string,
    readonly details: SignInErrorDetails = {},
  ) {
    super(message);
  }
}

/** The user gave up. */
export class Stopped extends SignInError {
  constructor() {
    super('You stopped here.');
  }
}
