import { PROJECT_FILE } from '../../core/formats/project/name';
import { UsageError } from '../../core/net/usage-error';

export class UnknownServer extends UsageError {
  constructor(readonly word: string) {
    super(
      `“${word}” is not an address such as localhost:3000/mcp, and no ${PROJECT_FILE} names such a server. For a stdio server, end with its command, as in: -- node server.js`,
    );
  }
}
