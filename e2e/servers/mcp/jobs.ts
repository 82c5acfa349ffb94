import type { McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension, type TaskHandle } from '@modelcontextprotocol/server/ext/tasks';
import * as z from 'zod';
import { pause } from '../pause';
import { APPROVAL_ROUND, roundVerdict, UNUSABLE_ANSWER } from './approval';
import { pacing, say, type Stopped } from './tools';

const JobArguments = z.object({ ...pacing(3), ask: z.boolean().default(true) });

/** The `job` tool and its tasks, which outlive the per-request servers that start them. */
export class Jobs {
  readonly #store = new InMemoryTaskStore();
  readonly #running = new Set<string>();
  readonly #stopped: Stopped[];
  readonly extension = new TasksExtension(this.#store, { defaultTtlMs: 600_000, defaultPollIntervalMs: 500 });

  constructor(stopped: Stopped[]) {
    this.#stopped = stopped;
  }

  registerTool(mcp: McpServer): void {
    mcp.registerTool(
      'job',
      { description: 'Runs as a task: works, asks for approval, completes.', inputSchema: JobArguments },
      async (args, context) => {
        const created = await this.extension.create(context);
        void this.#run(this.#store.handle(created.taskId), args);
        return created;
      },
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running].map((taskId) => this.#store.cancel(taskId)));
    this.#store.close();
  }

  async #run(job: TaskHandle, { steps, stepMs, ask }: z.infer<typeof JobArguments>): Promise<void> {
    this.#running.add(job.taskId);
    try {
      for (let step = 1; step <= steps; step++) {
        await pause(stepMs, job.signal);
        job.signal.throwIfAborted();
        await job.status(`step ${step} of ${steps}`);
      }
      const result = ask ? roundVerdict(await job.requireInput(APPROVAL_ROUND)) : say('job done');
      await job.complete(result ?? UNUSABLE_ANSWER);
    } catch (error) {
      if (!job.signal.aborted) throw error;
      this.#stopped.push({ tool: 'job' });
    } finally {
      this.#running.delete(job.taskId);
    }
  }
}
