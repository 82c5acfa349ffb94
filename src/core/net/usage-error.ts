/** A command that cannot be carried out as given. Its message is for the user, and nothing was sent. */
export class UsageError extends Error {}
