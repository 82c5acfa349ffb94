import type { ReactElement } from 'react';
import type { Question } from '../../core/model/question';
import { ExternalLink } from '../../ui/external-link';
import { PartList } from '../../ui/part-list';
import { SchemaForm } from '../../ui/schema-form/schema-form';
import { SchemaWarnings } from '../../ui/schema-form/schema-warnings';
import styles from './controls.module.css';

interface QuestionViewProps {
  question: Question;
  answer: string;
  onAnswer: (json: string) => void;
}

export function QuestionView({ question, answer, onAnswer }: QuestionViewProps): ReactElement {
  const { type, parts, schema, url } = question;
  return (
    <>
      <div className={styles.question}>
        <PartList parts={parts} />
      </div>
      {type === 'url' && (
        <p className={styles.url}>
          Open this address if you trust it, then approve: <ExternalLink url={url ?? ''} />
        </p>
      )}
      {type === 'form' && (
        <div className={styles.form}>
          <SchemaForm schema={schema} value={answer} onChange={onAnswer} />
        </div>
      )}
      {type === 'form' && <SchemaWarnings schema={schema} value={answer} />}
    </>
  );
}
