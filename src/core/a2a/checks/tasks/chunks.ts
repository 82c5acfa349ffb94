import type { Json } from '../../../json/json';
import { hasGaps } from '../../../model/checks/race';
import { member } from '../../member';
import type { A2aRuleSet, Answer, Asked, Task } from '../check';
import { isStreamed } from '../inquiry';
import { defineRule } from '../rule';
import { MISSING_EVENTS } from '../sight';

const APPEND_TO_NOTHING = defineRule({
  id: 'a2a-append-without-artifact',
  number: 27,
  level: 'warning',
  side: 'server',
  summary: 'A chunk is appended only to an artifact that was sent before.',
  fix: 'Send an artifact’s first chunk without append, and keep the same artifactId for the rest.',
  sections: ['422-taskartifactupdateevent', '723-taskartifactupdateevent-object'],
});

const APPEND_AFTER_LAST = defineRule({
  id: 'a2a-append-after-last-chunk',
  number: 27,
  level: 'warning',
  side: 'server',
  summary: 'Nothing is appended to an artifact after its last chunk.',
  fix: 'Set lastChunk only on the final chunk.',
  sections: ['422-taskartifactupdateevent', '723-taskartifactupdateevent-object'],
});

/** Beyond this many artifacts, a task's further ones are not followed. */
const MAX_ARTIFACTS = 1000;

/** Streams on one task repeat each other, so each has its own idea of what is finished. */
interface Progress {
  /** It began with the task, or with a snapshot of it. */
  knowsAll: boolean;
  finished: Set<string>;
}

const idOf = (artifact: Json): string | undefined => member(artifact, 'artifactId').string;

function add(ids: Set<string>, id: string | undefined): void {
  if (id && ids.size < MAX_ARTIFACTS) ids.add(id);
}

function checkChunk({ asked, message }: Answer, update: Json, known: Set<string>, progress: Progress): void {
  const id = idOf(update.get('artifact'));
  if (!id) return;
  const at = update.get('append');
  const wasFinished = progress.finished.delete(id);
  const isKnown = known.has(id);
  if (!isKnown) add(known, id);
  if (member(update, 'lastChunk').value === true) add(progress.finished, id);
  if (at.value !== true || asked.isGarbled) return;
  if (isKnown ? !wasFinished : !progress.knowsAll || known.size >= MAX_ARTIFACTS) return;

  const rule = isKnown ? APPEND_AFTER_LAST : APPEND_TO_NOTHING;
  if (hasGaps(message.exchange)) return asked.cannotSee(rule, MISSING_EVENTS);
  const text = `This chunk is appended to an artifact that ${isKnown ? 'has had its last chunk' : 'was never sent'}.`;
  asked.report(rule, text, message, { at, compared: isKnown ? [] : [id, ...known] });
}

export const CHUNKS: A2aRuleSet = {
  rules: [APPEND_TO_NOTHING, APPEND_AFTER_LAST],
  create() {
    const knownByTask = new WeakMap<Task, Set<string>>();
    const streams = new WeakMap<Asked, Progress>();
    return {
      answered(answer) {
        const { asked, event, task, isFirst } = answer;
        if (!event || !task) return;
        if (isFirst && isStreamed(asked))
          streams.set(asked, {
            knowsAll: event.name === 'task' || asked.taskId === undefined,
            finished: new Set(),
          });
        let known = knownByTask.get(task);
        if (!known) knownByTask.set(task, (known = new Set()));
        const progress = streams.get(asked);
        if (event.name === 'artifactUpdate' && progress) checkChunk(answer, event.body, known, progress);
        else if (event.name === 'task')
          for (const artifact of event.body.get('artifacts').items) add(known, idOf(artifact));
      },
    };
  },
};
