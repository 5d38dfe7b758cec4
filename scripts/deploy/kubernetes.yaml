# Three nodes and two mirrors. They need the Secret gdprank and an image of your own build: see docs/deploy.md.

# Peers find each other here. A new pod is ready only once it has reached another, so names must resolve before that.
apiVersion: v1
kind: Service
metadata:
  name: gdprank-peers
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: gdprank}
  ports:
    - {name: gossip-tcp, port: 7946, protocol: TCP}
    - {name: gossip-udp, port: 7946, protocol: UDP}
---
# Clients come here, and reach only pods that are ready.
apiVersion: v1
kind: Service
metadata:
  name: gdprank
spec:
  selector: {app.kubernetes.io/name: gdprank}
  ports:
    - {name: http, port: 7480, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gdprank
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gdprank}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gdprank
spec:
  serviceName: gdprank-peers
  replicas: 3
  podManagementPolicy: Parallel # or the first pod would wait for a second, which would wait for the first to be ready
  selector:
    matchLabels: {app.kubernetes.io/name: gdprank}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gdprank}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30 # to finish requests and hand over
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: gdprank}
      containers:
        - name: gdprank
          image: localhost/gdprank:devel # replace it with yours
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: GDPRANK_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: GDPRANK_CLUSTER
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: GDPRANK_GOSSIP
              value: "0.0.0.0:7946"
            - name: GDPRANK_ADVERTISE
              value: "[$(POD_IP)]:7946" # the brackets suit IPv4 too
            # The pods by name, not the Service: a pod that found only itself there would be ready while empty.
            - name: GDPRANK_SEED
              value: gdprank-0.gdprank-peers:7946,gdprank-1.gdprank-peers:7946,gdprank-2.gdprank-peers:7946
            - {name: GDPRANK_KEY_FILE, value: /secrets/key}
            - {name: GDPRANK_TOKEN_FILE, value: /secrets/token}
            - {name: GDPRANK_READ_TOKEN_FILE, value: /secrets/read-token}
            - {name: GDPRANK_LOG_FORMAT, value: json}
          ports:
            - {name: http, containerPort: 7480}
            - {name: gossip-tcp, containerPort: 7946, protocol: TCP}
            - {name: gossip-udp, containerPort: 7946, protocol: UDP}
          # Only readiness asks /readyz: a restart does not help a node that is catching up or cut off.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: secrets
          secret:
            secretName: gdprank
            defaultMode: 288 # 0440: for the pod's group
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gdprank-mirror
spec:
  selector: {app.kubernetes.io/name: gdprank-mirror}
  ports:
    - {name: http, port: 7480, targetPort: http}
---
# A mirror has nothing of its own, so a new pod just fills again. It gets only the read token.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gdprank-mirror
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: gdprank-mirror}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gdprank-mirror}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: gdprank
          image: localhost/gdprank:devel # replace it with yours
          env:
            - name: GDPRANK_CLUSTER
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - {name: GDPRANK_MIRROR, value: "http://gdprank:7480"}
            - {name: GDPRANK_MIRROR_TOKEN_FILE, value: /secrets/read-token}
            - {name: GDPRANK_READ_TOKEN_FILE, value: /secrets/read-token}
            - {name: GDPRANK_LOG_FORMAT, value: json}
          ports:
            - {name: http, containerPort: 7480}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - {name: data, emptyDir: {}}
        - name: secrets
          secret: {secretName: gdprank, defaultMode: 288, items: [{key: read-token, path: read-token}]}
