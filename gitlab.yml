# Reviews merge requests in GitLab CI. See docs/pull-requests.md.
spec:
  inputs:
    source:
      description: The git address of Dossier's source.
    ref:
      description: The tag or commit of the source to compile.
    spec:
      description: The spec to build.
    train:
      description: A bash command to run before each build, once on the base and once on the head.
      type: string
      default: ""
    params:
      description: The spec's params, as NAME=VALUE, one a line.
      type: string
      default: ""
    share:
      description: Files or folders that are not in git and that the base needs too, one a line.
      type: string
      default: ""
    trust:
      description: Whether the spec may run programs, load pickles and contact servers.
      options: ["true", "false"]
      type: string
      default: "false"
    require-base:
      description: Whether to fail if a check needs the base, and it has the spec but does not build.
      options: ["true", "false"]
      type: string
      default: "true"
    key:
      description: The name that tells this report's comment from others.
      type: string
      default: ""
    image:
      description: The image in which to train and build. It needs bash and git.
      type: string
      default: golang:1.27
    stage:
      description: The jobs' stage.
      type: string
      default: test
    name:
      description: The job's name, which must differ for each report.
      type: string
      default: dossier
      regex: ^[A-Za-z0-9_-]+$
---
.dossier:
  stage: $[[ inputs.stage ]]
  image: golang:1.27
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

dossier-install:
  extends: .dossier
  needs: []
  inherit: {default: [tags]}
  variables:
    DOSSIER_SOURCE: $[[ inputs.source ]]
    DOSSIER_REF: $[[ inputs.ref ]]
  script:
    - source=$(mktemp -d)
    - git -C "$source" init --quiet
    - git -C "$source" fetch --quiet --depth=1 -- "$DOSSIER_SOURCE" "$DOSSIER_REF"
    - git -C "$source" checkout --quiet FETCH_HEAD
    - DOSSIER_BINARY="$CI_PROJECT_DIR/_dossier/bin/dossier" bash "$source/scripts/review" install
    - cp "$source/scripts/review" _dossier/bin/
  artifacts:
    paths: [_dossier/bin]

"$[[ inputs.name ]]":
  extends: .dossier
  image: $[[ inputs.image ]]
  needs: [dossier-install]
  variables:
    DOSSIER_BINARY: $CI_PROJECT_DIR/_dossier/bin/dossier
    DOSSIER_OUT: $CI_PROJECT_DIR/_dossier/reports/$[[ inputs.name ]]
    DOSSIER_TARGET: $CI_DEFAULT_BRANCH
    DOSSIER_SPEC: $[[ inputs.spec ]]
    DOSSIER_PARAMS: $[[ inputs.params ]]
    DOSSIER_SHARE: $[[ inputs.share ]]
    DOSSIER_KEY: $[[ inputs.key ]]
    DOSSIER_TRAIN: {value: "$[[ inputs.train ]]", expand: false}
    DOSSIER_TRUST: $[[ inputs.trust ]]
    DOSSIER_REQUIRE_BASE: $[[ inputs.require-base ]]
  script:
    - bash _dossier/bin/review fetch
    - bash _dossier/bin/review build
    - bash _dossier/bin/review gate
  after_script:
    - echo "$CI_JOB_URL/artifacts/file/${DOSSIER_OUT#"$CI_PROJECT_DIR"/}/report.html" > "$DOSSIER_OUT/link.txt"
  artifacts:
    when: always
    paths: ["_dossier/reports/$[[ inputs.name ]]"]

# A variable scoped to the environment dossier reaches this job alone, which runs none of the request's code.
"$[[ inputs.name ]]-comment":
  extends: .dossier
  needs: [dossier-install, "$[[ inputs.name ]]"]
  inherit: {default: [tags]}
  environment: {name: dossier, action: access}
  allow_failure: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  variables:
    DOSSIER_BINARY: $CI_PROJECT_DIR/_dossier/bin/dossier
    DOSSIER_OUT: $CI_PROJECT_DIR/_dossier/reports/$[[ inputs.name ]]
  script:
    - DOSSIER_LINK=$([ ! -e "$DOSSIER_OUT/report.html" ] || cat "$DOSSIER_OUT/link.txt") bash _dossier/bin/review comment
