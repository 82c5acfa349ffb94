import { expose, transfer } from 'comlink';
import { countClean, type PrescanJob } from '../core/workspace/prescan';

expose((job: PrescanJob) => transfer({ count: countClean(job), buffer: job.buffer }, [job.buffer]));
