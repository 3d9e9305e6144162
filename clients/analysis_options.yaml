# For all the Dart under this folder.
formatter:
  page_width: 120

analyzer:
  language: { strict-casts: true, strict-inference: true, strict-raw-types: true }
  # These compile only beside the guide's snippets, so trial/run analyses them.
  exclude: [trial/**]

linter:
  rules:
    - always_declare_return_types
    - annotate_overrides
    - await_only_futures
    - cancel_subscriptions
    - directives_ordering
    - discarded_futures
    - only_throw_errors
    - prefer_final_fields
    - prefer_final_locals
    - prefer_single_quotes
    - type_annotate_public_apis
    - unawaited_futures
    - unnecessary_this
    - unrelated_type_equality_checks
