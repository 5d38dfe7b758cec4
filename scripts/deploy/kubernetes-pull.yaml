# A daily pull into the nodes of kubernetes.yaml: see docs/pull.md.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: gdprank-pull
spec:
  schedule: "23 5 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # pull has retried already
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: pull
              image: localhost/gdprank:devel # replace it with yours
              args: [pull, worldbank, imf]
              env:
                - {name: GDPRANK_NODE, value: "http://gdprank:7480"}
                - name: GDPRANK_TOKEN
                  valueFrom: {secretKeyRef: {name: gdprank, key: token}}
                - name: GDPRANK_IMF_KEY
                  valueFrom: {secretKeyRef: {name: gdprank, key: imf-key, optional: true}}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
