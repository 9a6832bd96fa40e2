apiVersion: batch/v1
kind: CronJob
metadata:
  name: tidy # nightly
  labels:
    team: ops
