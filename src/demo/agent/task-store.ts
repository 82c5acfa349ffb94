import type { ListTasksRequest, ListTasksResponse } from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { InMemoryTaskStore, type ServerCallContext } from '@a2a-js/sdk/server';

/** The SDK's store makes page tokens with Node's Buffer. Here a token is the id of its page's first task. */
export class PortableTaskStore extends InMemoryTaskStore {
  override async list(params: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    const { pageToken, pageSize = 50 } = params;
    const { tasks, totalSize } = await super.list({ ...params, pageToken: '', pageSize: Infinity }, context);
    const start = pageToken ? tasks.findIndex(({ id }) => id === pageToken) : 0;
    if (start < 0) throw new RequestMalformedError('Unknown page token.');
    const end = start + pageSize;
    return { tasks: tasks.slice(start, end), nextPageToken: tasks[end]?.id ?? '', pageSize, totalSize };
  }
}
