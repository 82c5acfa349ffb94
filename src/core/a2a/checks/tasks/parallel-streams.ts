/** Two streams join a task at different points and arrive at different speeds, so they are lined up by their ends. */
import { hasGaps } from '../../../model/checks/race';
import { isOpen } from '../../../model/exchanges/exchange';
import { isFinal } from '../../../model/operations/states';
import { counted } from '../../../model/phrases';
import type { AgentEvent } from '../../events';
import { member } from '../../member';
import type { A2aRuleSet, Asked, Task } from '../check';
import { isStreamed } from '../inquiry';
import { defineRule } from '../rule';
import { MISSING_EVENTS } from '../sight';

const DIVERGED = defineRule({
  id: 'a2a-streams-differ',
  number: 26,
  level: 'error',
  side: 'server',
  summary: 'Streams that are open on one task together get the same updates in the same order.',
  fix: 'Broadcast each event to every subscriber, rather than letting them take turns at one queue.',
  sections: ['352-streaming-event-delivery'],
});

const COMPARED_UPDATES = 200;
const MAX_STREAMS = 8;

interface Trace {
  asked: Asked;
  /** Its latest updates. Nothing is kept until it has company. */
  marks?: string[];
  hasEnded?: boolean;
}

/** Enough to tell updates apart, without timestamps and ids that an agent may make anew for each stream. */
function markOf({ name, body }: AgentEvent): string {
  const status = body.get('status');
  const holder = name === 'statusUpdate' ? status.get('message') : body.get('artifact');
  const text = holder.get('parts').at(0).get('text').string ?? '';
  const subject = status.get('state').string ?? member(holder, 'artifactId').string;
  return `${subject?.slice(0, 40)} ${text.length} ${text.slice(0, 40)}`;
}

/** How many updates before the end they first differ. A stream's first may be a catching up that only it gets. */
function distanceOfDifference(ours: string[], theirs: string[]): number | undefined {
  const shared = Math.min(ours.length, theirs.length) - 1;
  for (let back = 2; back <= shared; back++) if (ours.at(-back) !== theirs.at(-back)) return back - 1;
  return undefined;
}

export const PARALLEL_STREAMS: A2aRuleSet = {
  rules: [DIVERGED],
  create() {
    const byTask = new WeakMap<Task, Trace[]>();

    function join(task: Task, asked: Asked): void {
      const others = (byTask.get(task) ?? []).filter(
        (trace) => !trace.hasEnded && isOpen(trace.asked.call.exchange),
      );
      const traces: Trace[] = [...others.slice(1 - MAX_STREAMS), { asked }];
      if (traces.length > 1) for (const trace of traces) trace.marks ??= [];
      byTask.set(task, traces);
    }

    return {
      answered({ asked, message, event, state, task, isFirst }) {
        if (!task || !event || asked.version !== '1.0' || !isStreamed(asked)) return;
        if (isFirst) join(task, asked);
        const traces = byTask.get(task);
        if (!traces || traces.length < 2 || event.name === 'task') return;
        const own = traces.find((trace) => trace.asked === asked);
        const marks = own?.marks;
        if (!marks || own.hasEnded || asked.isGarbled) return;
        if (marks.push(markOf(event)) > 2 * COMPARED_UPDATES) marks.splice(0, COMPARED_UPDATES);
        if (!isFinal(state ?? 'unknown')) return;

        const other = traces.find((trace) => trace.hasEnded && trace.marks?.at(-1) === marks.at(-1));
        own.hasEnded = true;
        const distance = other?.marks && distanceOfDifference(marks, other.marks);
        if (distance === undefined) return;
        if (hasGaps(message.exchange)) return asked.cannotSee(DIVERGED, MISSING_EVENTS);
        const text = `This stream and another on the same task differ, ${counted(distance, 'update')} before their end.`;
        const compared = [marks.at(-1 - distance), other!.marks!.at(-1 - distance)];
        asked.report(DIVERGED, text, message, { compared });
      },
    };
  },
};
