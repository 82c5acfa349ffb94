import { beforeEach, describe, expect, it, vi } from 'vitest';
import { DemoClient, messagesOf, resultOf, userMessage, type Json } from '../../e2e/support/in-process/demo';

const USUAL_OFFER = 'The best offer is 10.40 a unit, delivered 9 March. Accept it?';
const FAST_OFFER = 'The best offer is 10.85 a unit, delivered 20 February. Accept it?';
const CHEAP_OFFER = 'The best offer is 9.95 a unit, delivered 6 April. Accept it?';

let demo: DemoClient;
beforeEach(() => {
  demo = new DemoClient();
});

const stream = (text: string, taskId?: string) =>
  demo.a2a('SendStreamingMessage', { message: userMessage(text, taskId) });
const send = async (text: string, taskId?: string, configuration = {}) =>
  (await resultOf(demo.a2a('SendMessage', { message: userMessage(text, taskId), configuration }))).task;
const getTask = (id: string) => resultOf(demo.a2a('GetTask', { id }));
const eventsOf = async (response: Response) => (await messagesOf(response)).map(({ result }) => result);
const textOf = ({ parts }: Json) => parts.map(({ text }: Json) => text).join('');
const chunksOf = (events: Json[]) => events.flatMap(({ artifactUpdate }) => artifactUpdate ?? []);
const logOf = (events: Json[]) =>
  chunksOf(events)
    .map(({ artifact }) => textOf(artifact))
    .join('');
const lastWords = (events: Json[]) => textOf(events.at(-1).statusUpdate.status.message);

/** A task that is held in the middle of its first paragraph. */
async function working(text = 'Negotiate 480 × VLV-220') {
  const response = await stream(text);
  const { tasks } = await resultOf(demo.a2a('ListTasks', {}));
  return { id: tasks[0].id as string, response };
}

async function waiting(): Promise<string> {
  demo.clock.release();
  return (await send('Negotiate 480 × VLV-220')).id;
}

describe('a negotiation', () => {
  it('streams one artifact for about eight seconds, then asks', async () => {
    const start = demo.clock.time;
    demo.clock.release();
    const events = await eventsOf(await stream('hello'));
    const chunks = chunksOf(events);
    expect(events[0].task.status.state).toBe('TASK_STATE_SUBMITTED');
    expect(chunks.filter(({ append }) => !append)).toEqual([chunks[0]]);
    expect(chunks.filter(({ lastChunk }) => lastChunk)).toEqual([chunks.at(-1)]);
    expect(logOf(events)).toMatch(/^## 480 × VLV-220\n/);
    expect(events.at(-1).statusUpdate.status.state).toBe('TASK_STATE_INPUT_REQUIRED');
    expect(lastWords(events)).toBe(USUAL_OFFER);
    expect(Math.round((demo.clock.time - start) / 1000)).toBe(8);
  });

  it('says so when it cannot do what the first message asks', async () => {
    demo.clock.release();
    expect(logOf(await eventsOf(await stream('Negotiate 5 × ABC-123')))).toContain('Unknown SKU "ABC-123"');
  });

  it('carries on when its stream is dropped', async () => {
    const { id, response } = await working();
    await response.body?.cancel();
    demo.clock.release();
    await expect.poll(async () => textOf((await getTask(id)).status.message)).toBe(USUAL_OFFER);
  });
});

describe('a steer', () => {
  it.each([
    ['Prefer delivery before March', 'Changing course', FAST_OFFER],
    ['Cheaper, please', 'Changing course', CHEAP_OFFER],
    ['Make it 50', '## 50 × VLV-220', 'The best offer is 11.76 a unit, delivered 9 March. Accept it?'],
    ['Sing a song', 'I did not understand that', USUAL_OFFER],
  ])('"%s" is answered on the first stream, which stays whole', async (text, remark, offer) => {
    const { id, response } = await working();
    const steered = await send(text, id, { returnImmediately: true });
    expect(steered.status.state).toBe('TASK_STATE_WORKING');
    expect(textOf(steered.history.at(-1))).toBe(text);

    demo.clock.release();
    const events = await eventsOf(response);
    expect(logOf(events)).toContain(remark);
    expect(lastWords(events)).toBe(offer);
    expect(events.filter(({ task }) => task)).toHaveLength(1);
    expect(textOf((await getTask(id)).artifacts[0])).toBe(logOf(events));
  });

  it('still counts during the very last chunk', async () => {
    const { id, response } = await working();
    await vi.waitUntil(
      async () => {
        if (textOf((await getTask(id)).artifacts[0]).endsWith('delivery on 9 March.\n')) return true;
        demo.clock.release(0);
        return false;
      },
      { interval: 1 },
    );
    await send('faster', id, { returnImmediately: true });
    demo.clock.release();
    expect(lastWords(await eventsOf(response))).toBe(FAST_OFFER);
  });

  it('can open a second stream, which misses and repeats nothing', async () => {
    const { id, response } = await working();
    const second = await stream('faster', id);
    demo.clock.release();
    const [{ task }, ...updates] = await eventsOf(second);
    expect(textOf(task.artifacts[0]) + logOf(updates)).toBe(logOf(await eventsOf(response)));
  });

  it('waits for the question when it is sent blocking', async () => {
    const { id } = await working();
    const steered = send('faster', id);
    await vi.waitUntil(async () => textOf((await getTask(id)).history.at(-1)) === 'faster');
    demo.clock.release();
    expect(textOf((await steered).status.message)).toBe(FAST_OFFER);
  });
});

describe('the reply to an offer', () => {
  it('orders on "yes"', async () => {
    const events = await eventsOf(await stream('yes', await waiting()));
    expect(logOf(events)).toMatch(
      /^## Order confirmed[^]*480 × VLV-220 from Supplier B[^]*4992\.00 in total/,
    );
    expect(events.at(-1).statusUpdate.status.state).toBe('TASK_STATE_COMPLETED');
  });

  it('completes without an order on "no"', async () => {
    const { status, artifacts } = await send('no', await waiting());
    expect(status.state).toBe('TASK_STATE_COMPLETED');
    expect(artifacts).toMatchObject([{ artifactId: 'offers-1' }]);
  });

  it('negotiates again on anything else, in a new artifact', async () => {
    const { status, artifacts } = await send('Yes, if it is cheaper', await waiting());
    expect(textOf(status.message)).toBe(CHEAP_OFFER);
    expect(artifacts).toMatchObject([{ artifactId: 'offers-1' }, { artifactId: 'offers-2' }]);
  });

  it('reaches a subscriber as updates alone', async () => {
    const id = await waiting();
    const subscription = await demo.a2a('SubscribeToTask', { id });
    await send('yes', id);
    expect((await eventsOf(subscription)).flatMap(Object.keys)).toEqual([
      'task',
      'artifactUpdate',
      'statusUpdate',
    ]);
  });
});

describe('CancelTask', () => {
  it('stops a working task and ends its stream', async () => {
    const { id, response } = await working();
    expect((await resultOf(demo.a2a('CancelTask', { id }))).status.state).toBe('TASK_STATE_CANCELED');
    expect(lastWords(await eventsOf(response))).toBe('Canceled. Nothing was ordered.');
    expect(demo.clock.waiting).toBe(0);
  });

  it('ends a waiting task, which then takes no reply', async () => {
    const id = await waiting();
    expect((await resultOf(demo.a2a('CancelTask', { id }))).status.state).toBe('TASK_STATE_CANCELED');
    expect((await (await stream('yes', id)).json()).error.code).toBe(-32004);
  });
});
