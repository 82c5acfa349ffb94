import type { ReactElement } from 'react';
import type { Question } from '../../core/model/operations/question';
import { ExternalLink } from '../../ui/controls/external-link';
import { Remark } from '../../ui/controls/fields';
import { JsonArea } from '../../ui/controls/json-area';
import { PartList } from '../../ui/format/part-list';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { SchemaForm } from '../../ui/schema-form/schema-form';
import { SchemaWarnings } from '../../ui/schema-form/schema-warnings';
import styles from './controls.module.css';
import { useAnswerDraft } from './use-inputs';

interface QuestionViewProps {
  operation: string;
  question: Question;
}

export function QuestionView({ operation, question }: QuestionViewProps): ReactElement {
  const { type, parts, schema, url, data } = question;
  const [answer, setAnswer, isEdited] = useAnswerDraft(operation, question, 'approve');
  const [refusal, setRefusal] = useAnswerDraft(operation, question, 'decline');
  return (
    <>
      <div className={styles.question} {...SCROLLABLE}>
        <PartList parts={parts} />
      </div>
      {type === 'url' && (
        <p className={styles.url}>
          Open this address if you trust it, then approve: <ExternalLink url={url ?? ''} />
        </p>
      )}
      {schema !== undefined && (
        <div className={styles.form}>
          <SchemaForm schema={schema} value={answer} onChange={setAnswer} />
        </div>
      )}
      {schema !== undefined && isEdited && <SchemaWarnings schema={schema} value={answer} />}
      {data && (
        <>
          <JsonArea label="Data for Approve" holds="any value" value={answer} onChange={setAnswer} />
          <JsonArea label="Data for Decline" holds="any value" value={refusal} onChange={setRefusal} />
        </>
      )}
    </>
  );
}

/** Keeps what the user typed on screen, so that it can be copied. */
export function ExpiredQuestion(props: QuestionViewProps): ReactElement {
  return (
    <div className={styles.expired}>
      <Remark>Expired: this question can no longer be answered.</Remark>
      <QuestionView {...props} />
    </div>
  );
}
