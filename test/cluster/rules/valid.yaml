# Valid objects for the differential test to break. Between them they use most fields that people write.
apiVersion: v1
kind: Pod
metadata:
  name: worker
  labels: { app: worker, example.com/tier: back-end }
  annotations: { example.com/owner: Team Blue, controller.kubernetes.io/pod-deletion-cost: "5" }
  finalizers: [example.com/drain]
spec:
  serviceAccountName: worker
  hostname: worker
  subdomain: workers
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  dnsPolicy: None
  dnsConfig: { nameservers: [10.0.0.10], searches: [shop.svc.cluster.local], options: [{ name: ndots, value: "2" }] }
  hostAliases: [{ ip: 10.1.2.3, hostnames: [db.internal] }]
  readinessGates: [{ conditionType: example.com/ready }]
  securityContext:
    runAsUser: 1000
    fsGroup: 2000
    supplementalGroups: [3000]
    seccompProfile: { type: Localhost, localhostProfile: profiles/worker.json }
    sysctls: [{ name: net.core.somaxconn, value: "1024" }]
  initContainers:
    - {
        name: prepare,
        image: "example.com/prepare:1",
        command: [sh, -c, "true"],
        volumeMounts: [{ name: scratch, mountPath: /scratch }],
      }
  containers:
    - name: worker
      image: example.com/worker:1
      imagePullPolicy: IfNotPresent
      envFrom: [{ configMapRef: { name: settings }, prefix: APP_ }, { secretRef: { name: keys } }]
      env:
        - { name: MODE, value: live }
        - { name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
        - { name: TIER, valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } }
        - { name: MEMORY, valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1Mi } } }
        - { name: TOKEN, valueFrom: { secretKeyRef: { name: keys, key: token } } }
      resources:
        requests: { cpu: 100m, memory: 64Mi, example.com/gpu: 1 }
        limits: { cpu: "1", memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi }
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] }, runAsGroup: 10 }
      volumeMounts:
        - { name: scratch, mountPath: /scratch, subPath: worker }
        - { name: all, mountPath: /etc/all, readOnly: true }
      volumeDevices: [{ name: disk, devicePath: /dev/xvda }]
  volumes:
    - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
    - { name: disk, persistentVolumeClaim: { claimName: disk } }
    - name: all
      projected:
        sources:
          - configMap: { name: settings, items: [{ key: a, path: a.conf }] }
          - secret: { name: keys, items: [{ key: b, path: keys/b, mode: 256 }] }
          - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
          - serviceAccountToken: { path: token, expirationSeconds: 3600, audience: vault }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web } }
spec:
  replicas: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 2
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector:
    matchLabels: { app: web }
    matchExpressions: [{ key: tier, operator: In, values: [front, edge] }]
  template:
    metadata: { labels: { app: web, tier: front }, annotations: { example.com/scrape: "true" } }
    spec:
      nodeSelector: { kubernetes.io/os: linux }
      priorityClassName: high
      imagePullSecrets: [{ name: registry }]
      topologySpreadConstraints:
        - {
            maxSkew: 1,
            topologyKey: topology.kubernetes.io/zone,
            whenUnsatisfiable: DoNotSchedule,
            labelSelector: { matchLabels: { app: web } },
          }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              [
                {
                  matchExpressions: [{ key: pool, operator: In, values: [web] }, { key: spot, operator: DoesNotExist }],
                },
              ]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 10, preference: { matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }] } }
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {
                weight: 100,
                podAffinityTerm:
                  {
                    topologyKey: kubernetes.io/hostname,
                    namespaces: [shop],
                    labelSelector: { matchLabels: { app: web } },
                  },
              }
      containers:
        - name: web
          image: example.com/web:1
          ports: [{ name: http, containerPort: 8080, protocol: TCP }, { name: metrics, containerPort: 9090 }]
          env: [{ name: LEVEL, valueFrom: { configMapKeyRef: { name: settings, key: level } } }]
          resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { cpu: 500m, memory: 1Gi } }
          livenessProbe:
            {
              httpGet: { path: /live, port: http, scheme: HTTP, httpHeaders: [{ name: X-Probe, value: live }] },
              periodSeconds: 10,
            }
          readinessProbe: { tcpSocket: { port: 8080 }, successThreshold: 2, initialDelaySeconds: 3 }
          startupProbe: { exec: { command: [cat, /tmp/up] }, failureThreshold: 30 }
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
          volumeMounts: [{ name: settings, mountPath: /etc/web }, { name: tls, mountPath: /etc/tls }]
        - { name: proxy, image: "example.com/proxy:1" }
      volumes:
        - {
            name: settings,
            configMap: { name: settings, defaultMode: 420, items: [{ key: web.conf, path: web.conf }] },
          }
        - { name: tls, secret: { secretName: web-tls } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  selector: { matchLabels: { app: agent } }
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      tolerations:
        - { operator: Exists }
        - { key: dedicated, operator: Equal, value: agents, effect: NoSchedule }
        - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30 }
      containers:
        - name: agent
          image: example.com/agent:1
          securityContext: { privileged: true }
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          volumeMounts: [{ name: logs, mountPath: /logs, mountPropagation: Bidirectional }]
      volumes:
        - { name: logs, hostPath: { path: /var/log, type: Directory } }
        - { name: shared, nfs: { server: nfs.internal, path: /exports } }
        - { name: vault, csi: { driver: secrets.example.com, readOnly: true } }
        - name: cache
          ephemeral:
            {
              volumeClaimTemplate:
                { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } },
            }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: store }
spec:
  serviceName: store
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  selector: { matchLabels: { app: store } }
  template:
    metadata: { labels: { app: store } }
    spec:
      containers:
        - {
            name: store,
            image: "example.com/store:1",
            ports: [{ containerPort: 5432 }],
            volumeMounts: [{ name: data, mountPath: /data }],
          }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 10Gi } } }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: legacy }
spec:
  replicas: 1
  selector: { app: legacy }
  template:
    { metadata: { labels: { app: legacy } }, spec: { containers: [{ name: legacy, image: "example.com/legacy:1" }] } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: import }
spec:
  completions: 5
  parallelism: 2
  backoffLimit: 3
  ttlSecondsAfterFinished: 60
  template: { spec: { restartPolicy: OnFailure, containers: [{ name: import, image: "example.com/import:1" }] } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: shards }
spec:
  completionMode: Indexed
  completions: 8
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  successPolicy: { rules: [{ succeededIndexes: "0,2-4", succeededCount: 2 }] }
  podFailurePolicy:
    rules:
      - { action: FailIndex, onExitCodes: { containerName: shard, operator: In, values: [2, 42] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }
  template:
    spec:
      restartPolicy: Never
      os: { name: linux }
      initContainers:
        [{ name: proxy, image: "example.com/proxy:1", restartPolicy: Always, readinessProbe: { grpc: { port: 9000 } } }]
      containers: [{ name: shard, image: "example.com/shard:1", lifecycle: { preStop: { sleep: { seconds: 5 } } } }]
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: tidy }
spec:
  schedule: "*/15 3 * * MON-FRI"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      template: { spec: { restartPolicy: Never, containers: [{ name: tidy, image: "example.com/tidy:1" }] } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports:
    [
      { name: http, port: 80, targetPort: http, appProtocol: http },
      { name: dns, port: 53, protocol: UDP, targetPort: 5353 },
    ]
---
apiVersion: v1
kind: Service
metadata: { name: edge }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [10.0.0.0/8]
  externalIPs: [192.0.2.10]
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 600 } }
  ports: [{ port: 443, nodePort: 30443 }]
---
apiVersion: v1
kind: Service
metadata: { name: store }
spec: { clusterIP: None, selector: { app: store }, ports: [{ port: 5432 }] }
---
apiVersion: v1
kind: Service
metadata: { name: mail }
spec: { type: ExternalName, externalName: mail.example.com }
---
apiVersion: v1
kind: Endpoints
metadata: { name: outside }
subsets:
  [{ addresses: [{ ip: 192.0.2.1, hostname: one }], ports: [{ name: http, port: 80 }, { name: https, port: 443 }] }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: outside-1 }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.1], hostname: one }]
ports: [{ name: http, port: 80, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: shop }
spec:
  ingressClassName: public
  tls: [{ hosts: [shop.example.com, "*.example.com"], secretName: shop-tls }]
  defaultBackend: { resource: { apiGroup: example.com, kind: Bucket, name: assets } }
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }
          - { path: /api, pathType: ImplementationSpecific, backend: { service: { name: api, port: { name: http } } } }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: public }
spec: { controller: example.com/ingress, parameters: { apiGroup: example.com, kind: Settings, name: public } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: store }
spec:
  podSelector: { matchLabels: { app: store } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ podSelector: {}, namespaceSelector: { matchExpressions: [{ key: team, operator: Exists }] } }]
      ports: [{ port: db, protocol: TCP }]
  egress:
    - to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }, { ipBlock: { cidr: "2001:db8::/32" } }]
      ports: [{ port: 8000, endPort: 8100 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { level: info, web.conf: "listen 8080;" }
binaryData: { logo.png: aGVsbG8= }
---
apiVersion: v1
kind: Secret
metadata: { name: web-tls }
type: kubernetes.io/tls
data: { tls.crt: Y2VydA== }
stringData: { tls.key: example }
---
apiVersion: v1
kind: Secret
metadata: { name: registry }
type: kubernetes.io/dockerconfigjson
data: { .dockerconfigjson: eyJhdXRocyI6e319 }
---
apiVersion: v1
kind: Namespace
metadata:
  {
    name: shop,
    labels: { pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest },
  }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: worker
  ownerReferences: [{ apiVersion: apps/v1, kind: Deployment, name: web, uid: 0a1b, controller: true }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: disk }
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  storageClassName: fast
  selector: { matchLabels: { disk: ssd } }
  dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
  resources: { requests: { storage: 5Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: local-1 }
spec:
  capacity: { storage: 5Gi }
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  local: { path: /mnt/disk }
  nodeAffinity:
    {
      required:
        {
          nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-1] }] }],
        },
    }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: shared }
spec:
  capacity: { storage: 1Ti }
  accessModes: [ReadWriteMany, ReadOnlyMany]
  csi: { driver: files.example.com, volumeHandle: share-1, nodePublishSecretRef: { name: files, namespace: shop } }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: disks.example.com
parameters: { type: ssd }
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{ matchLabelExpressions: [{ key: topology.kubernetes.io/zone, values: [a, b] }] }]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: disks.example.com }
spec: { attachRequired: true, fsGroupPolicy: File, volumeLifecycleModes: [Persistent] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: "100" } } }
    - {
        type: External,
        external:
          {
            metric: { name: queue, selector: { matchLabels: { queue: orders } } },
            target: { type: Value, value: "30" },
          },
      }
    - type: Object
      object:
        {
          describedObject: { apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop },
          metric: { name: hits },
          target: { type: Value, value: 2k },
        }
  behavior:
    scaleDown:
      {
        stabilizationWindowSeconds: 300,
        selectPolicy: Min,
        policies: [{ type: Percent, value: 10, periodSeconds: 60 }],
      }
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: { name: store }
spec:
  {
    scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: store },
    maxReplicas: 5,
    targetCPUUtilizationPercentage: 80,
  }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: team }
spec:
  hard: { requests.cpu: "10", limits.memory: 20Gi, pods: "50", count/jobs.batch: "5" }
  scopes: [NotTerminating]
  scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [high] }] }
---
apiVersion: v1
kind: LimitRange
metadata: { name: team }
spec:
  limits:
    - {
        type: Container,
        min: { cpu: 10m },
        defaultRequest: { cpu: 100m },
        default: { cpu: 500m, memory: 1Gi },
        max: { cpu: "2" },
        maxLimitRequestRatio: { cpu: "10" },
      }
    - { type: PersistentVolumeClaim, max: { storage: 100Gi } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: "shop:reader" }
rules: [{ apiGroups: [""], resources: [pods, pods/log], resourceNames: [web], verbs: [get, list] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: monitor }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { example.com/monitor: "true" } }] }
rules: [{ nonResourceURLs: [/metrics], verbs: [get] }, { apiGroups: [apps], resources: ["*"], verbs: [watch] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: readers }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader" }
subjects: [{ kind: ServiceAccount, name: worker }, { kind: Group, apiGroup: rbac.authorization.k8s.io, name: readers }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: monitor }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: monitor }
subjects: [{ kind: ServiceAccount, name: monitor, namespace: shop }, { kind: User, name: operator }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: policy }
webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    namespaceSelector: { matchExpressions: [{ key: policy, operator: NotIn, values: ["off"] }] }
    clientConfig: { service: { name: policy, namespace: shop, path: /validate, port: 8443 }, caBundle: Cg== }
    rules:
      [
        {
          operations: [CREATE, UPDATE],
          apiGroups: [example.com],
          apiVersions: [v1],
          resources: [widgets, widgets/status],
          scope: Namespaced,
        },
      ]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: defaults }
webhooks:
  - name: defaults.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    reinvocationPolicy: IfNeeded
    clientConfig: { url: "https://hooks.example.com/mutate" }
    rules: [{ operations: ["*"], apiGroups: [example.com], apiVersions: ["*"], resources: ["*"] }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: few-replicas }
spec:
  matchConstraints:
    { resourceRules: [{ operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments] }] }
  validations: [{ expression: object.spec.replicas <= 5, message: Too many replicas, reason: Invalid }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: few-replicas }
spec: { policyName: few-replicas, validationActions: [Deny], paramRef: { name: limits, parameterNotFoundAction: Deny } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { plural: widgets, singular: widget, kind: Widget, shortNames: [wd], categories: [all] }
  conversion:
    strategy: Webhook
    webhook: { conversionReviewVersions: [v1], clientConfig: { service: { name: convert, namespace: shop } } }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {}, scale: { specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas } }
      additionalPrinterColumns: [{ name: Replicas, type: integer, jsonPath: .spec.replicas }]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: { type: object }
            spec:
              type: object
              required: [size]
              properties:
                size: { type: string, enum: [small, large], default: small }
                replicas: { type: integer, minimum: 0 }
                port: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }] }
                tags: { type: object, additionalProperties: { type: string, pattern: "^[a-z]+$" } }
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: { type: object, required: [name], properties: { name: { type: string } } }
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
    - { name: v1beta1, served: true, storage: false, deprecated: true, schema: { openAPIV3Schema: { type: object } } }
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1beta1.metrics.example.com }
spec:
  {
    group: metrics.example.com,
    version: v1beta1,
    groupPriorityMinimum: 100,
    versionPriority: 100,
    insecureSkipTLSVerify: true,
    service: { name: metrics, namespace: shop },
  }
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: high }
value: 1000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: sandbox }
handler: runsc
overhead: { podFixed: { memory: 100Mi } }
scheduling: { nodeSelector: { sandbox: "true" }, tolerations: [{ key: sandbox, operator: Exists }] }
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: { name: monitors }
spec:
  priorityLevelConfiguration: { name: monitors }
  matchingPrecedence: 500
  distinguisherMethod: { type: ByUser }
  rules:
    - subjects: [{ kind: ServiceAccount, serviceAccount: { name: monitor, namespace: shop } }]
      resourceRules: [{ verbs: [list], apiGroups: [""], resources: [pods], namespaces: ["*"] }]
      nonResourceRules: [{ verbs: [get], nonResourceURLs: [/metrics] }]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: { name: monitors }
spec:
  {
    type: Limited,
    limited:
      {
        nominalConcurrencyShares: 10,
        limitResponse: { type: Queue, queuing: { queues: 16, handSize: 4, queueLengthLimit: 50 } },
      },
  }
