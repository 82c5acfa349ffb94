import type { Grounds } from '../../model/checks/rule';

export const A2A_GROUNDS: Grounds = {
  message: `
    a2a-card-shape a2a-card-empty-list a2a-interface-shape a2a-interface-url a2a-interface-version-patch
    a2a-interface-binding-name a2a-endpoint-not-encrypted a2a-card-caching a2a-signature-shape
    a2a-signature-type a2a-version-header a2a-envelope-shape a2a-field-name a2a-enum-value a2a-kind-member
    a2a-timestamp-format a2a-message-shape a2a-part-shape a2a-task-shape a2a-artifact-shape
    a2a-artifact-id-repeated a2a-result-shape a2a-update-shape a2a-params-shape a2a-error-shape
    a2a-error-details a2a-push-body review-description-duplicate review-hidden-characters`,
  call: `
    a2a-wrong-dialect a2a-version-ignored a2a-tenant-mismatch a2a-capability-undeclared
    a2a-required-extension-waived a2a-extended-card-unprotected a2a-response-id a2a-response-unreadable
    a2a-content-type a2a-rest-content-type a2a-message-context a2a-stream-opening a2a-event-after-message
    a2a-stream-stray-event a2a-stream-task-repeated a2a-event-after-end a2a-append-without-artifact
    a2a-append-after-last-chunk a2a-task-id-replaced a2a-context-id-replaced a2a-context-mismatch-accepted
    a2a-context-not-inferred a2a-blocking-send-returned-early a2a-history-too-long a2a-history-unwanted
    a2a-auth-required-unexplained a2a-list-page-token a2a-list-order a2a-list-artifacts a2a-error-info
    a2a-error-mapping a2a-core-method-missing`,
  echo: 'history',
};
