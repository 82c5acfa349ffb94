/** Loaded with the first tap or file, since no other traffic has interventions. */
export { blameOf } from './blame';
export { Interventions } from './interventions';
