/** Compares the streams on one task. They join it at different points, so they are aligned at their ends. */
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import { isOpen } from '../../../model/exchanges/exchange';
import { counted } from '../../../model/phrases';
import type { AgentEvent } from '../../events';
import { member } from '../../member';
import { isStreamed } from '../call';
import type { A2aRuleSet, CheckedCall, Task } from '../context';
import { sections, type A2aRule } from '../rule';

const DIVERGED: A2aRule = {
  id: 'a2a-streams-differ',
  number: 26,
  level: 'error',
  side: 'server',
  summary: 'Streams that are open on one task together get the same updates in the same order.',
  fix: 'Broadcast each event to every subscriber, rather than letting them take turns at one queue.',
  needs: [ALL_MESSAGES],
  ...sections('352-streaming-event-delivery'),
};

const COMPARED_UPDATES = 200;
const MAX_STREAMS = 8;

interface Trace {
  call: CheckedCall;
  /** Its latest updates. They are kept only once the task has a second stream. */
  fingerprints?: string[];
  hasEnded?: boolean;
}

/** Enough to tell updates apart, without timestamps and ids that an agent may make anew for each stream. */
function fingerprintOf({ name, body }: AgentEvent): string {
  const status = body.get('status');
  const holder = name === 'statusUpdate' ? status.get('message') : body.get('artifact');
  const text = holder.get('parts').at(0).get('text').string ?? '';
  const subject = status.get('state').string ?? member(holder, 'artifactId').string;
  return `${subject?.slice(0, 40)} ${text.length} ${text.slice(0, 40)}`;
}

/** How many updates before the end they differ. A stream's first is skipped, since it may repeat the current state. */
function distanceOfDifference(ours: string[], theirs: string[]): number | undefined {
  const shared = Math.min(ours.length, theirs.length) - 1;
  for (let back = 2; back <= shared; back++) if (ours.at(-back) !== theirs.at(-back)) return back - 1;
  return undefined;
}

export const PARALLEL_STREAMS: A2aRuleSet = {
  rules: [DIVERGED],
  create() {
    const byTask = new WeakMap<Task, Trace[]>();

    function join(task: Task, call: CheckedCall): void {
      const others = (byTask.get(task) ?? []).filter(
        (trace) => !trace.hasEnded && isOpen(trace.call.exchange),
      );
      const traces: Trace[] = [...others.slice(1 - MAX_STREAMS), { call }];
      if (traces.length > 1) for (const trace of traces) trace.fingerprints ??= [];
      byTask.set(task, traces);
    }

    return {
      needsRepeats: ({ task }) => ((task && byTask.get(task)?.length) ?? 0) > 1,
      result({ call, message, event, task, isFirst }) {
        if (!task || !event || call.version !== '1.0' || !isStreamed(call)) return;
        if (isFirst) join(task, call);
        const traces = byTask.get(task);
        if (!traces || traces.length < 2 || event.name === 'task') return;
        const own = traces.find((trace) => trace.call === call);
        const fingerprints = own?.fingerprints;
        if (!fingerprints || own.hasEnded || call.hasUnreadReply) return;
        if (fingerprints.push(fingerprintOf(event)) > 2 * COMPARED_UPDATES)
          fingerprints.splice(0, COMPARED_UPDATES);
        if (!event.endsTask) return;

        const other = traces.find(
          (trace) => trace.hasEnded && trace.fingerprints?.at(-1) === fingerprints.at(-1),
        );
        own.hasEnded = true;
        const distance = other?.fingerprints && distanceOfDifference(fingerprints, other.fingerprints);
        if (distance === undefined) return;
        const text = `This stream and another on the same task differ, ${counted(distance, 'update')} before their end.`;
        const compared = [fingerprints.at(-1 - distance), other!.fingerprints!.at(-1 - distance)];
        call.report(DIVERGED, text, message, { compared });
      },
    };
  },
};
