# Differences from detekt's default rules.
comments:
  UndocumentedPublicClass: &published
    active: true
    includes: ['**/loop-coroutines/src/main/**']
    excludes: []
  UndocumentedPublicFunction: *published
  UndocumentedPublicProperty: *published

exceptions:
  # Handing any failure of a user's callback to the right handler is an adapter's job.
  TooGenericExceptionCaught:
    active: false

style:
  # `delay(10)` in an example or a benchmark is clearer than a constant.
  MagicNumber:
    excludes: ['**/src/test/**', '**/examples/src/**', '**/benchmarks/src/**']
